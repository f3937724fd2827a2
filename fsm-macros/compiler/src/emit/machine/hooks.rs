//! The functions that hold a hook.

use proc_macro2::TokenStream;
use quote::quote;

use super::bindings::{self, Borrows, Carried};
use super::guards::{self, Piece};
use super::part_calls::{Call, Caller};
use super::places::Places;
use super::scope::Wanted;
use super::stages::{Kind, Stage};
use super::{kept, part_rows, payloads, trials, user_code};
use crate::emit::common::context::Context;
use crate::emit::common::pieces::{Access, number, optional};
use crate::emit::common::routines::Routines;
use crate::emit::common::signatures::{Function, Role, Signatures};
use crate::emit::observe::coverage;
use crate::lean::Lean;
use crate::lower::{Condition, Member, conditions};
use crate::model::{EventId, Row};
use crate::ordered::Map;

/// `body`, if the hook's `except` and guard let it run.
pub fn if_hook_applies(
    cx: &Context,
    member: &Member,
    seen: &TokenStream,
    mut guard: Option<TokenStream>,
    body: TokenStream,
) -> TokenStream {
    let mut tests = Vec::new();
    for condition in conditions(member.row) {
        match condition {
            Condition::Except => tests.append(&mut user_code::not_excepted(cx, member, seen)),
            Condition::Guard => tests.extend(guard.take()),
            // A hook has no target and no event, and its attempt is in one function with its action.
            Condition::Stack | Condition::Payload | Condition::Attempt => {}
        }
    }
    if tests.is_empty() { body } else { quote!(if #(#tests)&&* { #body }) }
}

/// Whether its guard and its action stand on their own.
pub fn is_plain(row: &Row) -> bool {
    row.attempt.is_none() && row.chains.guard.is_empty()
}

pub fn hook(
    cx: &Context,
    routines: &mut Routines,
    member: &Member,
    seen: &TokenStream,
    places: &Places,
) -> TokenStream {
    if !member.row.origin.is_own() {
        return hook_of_part(cx, routines, member, seen, places);
    }
    if is_plain(member.row) {
        let call = effect_call(cx, routines, member, seen, places);
        return if_hook_applies(cx, member, seen, guards::guard(cx, routines, member, seen, places), call);
    }
    let row = member.row;
    let body = || with_conditions(cx, member, Borrows::Checked);
    let (wanted, input) = (Wanted::new(row.code(), &row.patterns()), payloads::input_parameter(cx, row));
    let role = Signatures::running(cx.model, row.code());
    let piece = Piece { role, part: "", code: row.code().gather(), wanted, input, output: None };
    let call = guards::call(cx, routines, member, (seen, places), piece, &body);
    if_hook_applies(cx, member, seen, None, quote!(#call;))
}

fn hook_of_part(
    cx: &Context,
    routines: &mut Routines,
    member: &Member,
    seen: &TokenStream,
    places: &Places,
) -> TokenStream {
    let holds = |call: Call| call.holds(cx, Caller::Machine(seen, places));
    let attempt =
        Call::of(Stage::of(member, Kind::Attempt)).map(|it| trials::passes(cx, member.row, &holds(it), &quote!(false)));
    let tests: Vec<TokenStream> =
        part_rows::test(member).map(holds).map(|it| quote!((#it))).into_iter().chain(attempt).gather();
    let (holders, acts) = (bindings::declare(member), effect_call(cx, routines, member, seen, places));
    let body = if tests.is_empty() { acts } else { quote!({ #holders if #(#tests)&&* { #acts } }) };
    if_hook_applies(cx, member, seen, None, body)
}

/// All of a hook that is not plain, where its variables are bound.
pub fn with_conditions(cx: &Context, member: &Member, borrows: Borrows) -> TokenStream {
    let row = member.row;
    let attempt = trials::attempt_in_place(cx, member, borrows).map(|it| trials::passes(cx, row, &it, &quote!(false)));
    let tests = trials::guard_in_place(cx, member, borrows).into_iter().chain(attempt);
    let (holders, input) = (bindings::declare(member), payloads::bind_input(cx, row, Access::Mutable));
    let carried = Carried::to_firing(row).unpack(cx, &bindings::held_for_firing(member));
    let acts = user_code::acts(cx, row, &member.moves[0].row_acts, &Map::new());
    let used = coverage::report_use(cx, row);
    quote!(#holders if #(#tests)&&* { #used #input #carried #acts })
}

/// Runs the action and the `raise`s of a hook, or of a row that needs neither payload nor data.
pub fn effect_call(
    cx: &Context,
    routines: &mut Routines,
    member: &Member,
    seen: &TokenStream,
    places: &Places,
) -> TokenStream {
    let report = coverage::report_use(cx, member.row);
    if !member.row.origin.is_own() {
        let act = part_rows::act(cx, routines, member, 0, (seen, places));
        return quote!(#report #act);
    }
    let (row, given) = (member.row, payloads::input(cx, member.row).map(|(name, _)| name));
    let patterns = if given.is_some() { row.patterns() } else { Vec::new() };
    let body = || {
        let (used, acts) = (
            user_code::used_by(&patterns, &row.guard),
            user_code::acts(cx, row, &member.moves[0].row_acts, &Map::new()),
        );
        quote!(#(let #patterns = #given;)* #used #acts)
    };
    let (wanted, input) = (Wanted::new(row.effect.code(), &patterns), payloads::input_parameter(cx, row));
    let role = Signatures::running(cx.model, row.effect.code());
    let piece = Piece { role, part: "", code: row.effect.code().gather(), wanted, input, output: None };
    let call = guards::call(cx, routines, member, (seen, places), piece, &body);
    quote!(#report #call;)
}

/// Runs the `transition` hooks. `before` is an `Option` of the leaves, and `fired` the row, if there is one.
pub fn announce(
    cx: &Context,
    routines: &mut Routines,
    before: &TokenStream,
    fired: Option<(&Member, Option<EventId>)>,
) -> Option<TokenStream> {
    let (private, members) = (&cx.names.private, &cx.plan.schedule.on_transition);
    let (_, ty) = payloads::input(cx, members.first()?.row)?;
    let occasion = optional(fired.map(|(member, event)| {
        let (row, source, event) =
            (number(member.row.index), number(member.source.0), optional(event.map(|it| number(it.0))));
        quote!(#private::Occasion { row: #row, source: #source, event: #event })
    }));
    let call =
        routines.call(cx.signatures.moving(Role::PromptAction), "on_transition", &quote!(transition,), |routines| {
            let drop_kept = kept::drop_if_finished(cx, routines);
            let hooks =
                members.iter().map(|member| hook(cx, routines, member, &quote!(machine.active), &Places::default()));
            Function::new(quote!(transition: #ty,), quote!(#drop_kept #(#hooks)*))
        });
    Some(quote! {
        let transition = #private::transition(#before, machine.active, call.take_change(), #occasion);
        #call;
    })
}
