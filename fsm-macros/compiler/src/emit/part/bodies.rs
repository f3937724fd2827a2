//! The body of each stage: the part's own code, or a call of the part within it that has the code.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};

use super::{choice, fields};
use crate::emit::common::context::Context;
use crate::emit::common::names::{BOOL, DURATION, NONE, U32};
use crate::emit::common::pieces::{Access, number};
use crate::emit::machine::bindings::{self, Borrows, Carried, Loan};
use crate::emit::machine::part_calls::{Call, Caller, arm_holder};
use crate::emit::machine::scope::{self, bind};
use crate::emit::machine::stages::{Handover, Kind, Stage};
use crate::emit::machine::{acts, guards, payloads, trials, user_code};
use crate::lean::Lean;
use crate::lower::Act;
use crate::model::Trigger;
use crate::ordered::Map;
use crate::spelling;
use crate::syntax::{Delay, Parameter};

/// For each arm of a choice, the one of `later` that is for it, if it has a stage.
pub fn by_arm<'t>(choice: Stage, later: &'t [TokenStream]) -> Vec<Option<&'t TokenStream>> {
    let mut later = later.iter();
    let arms = (0..choice.member.moves.len()).map(|arm| Stage::of(choice.member, Kind::Acts(arm)));
    arms.map(|stage| stage.and_then(|_| later.next())).gather()
}

/// `later` has the closures that it can give.
pub fn body<'a>(cx: &Context<'a>, stage: Stage<'a>, later: &[TokenStream]) -> TokenStream {
    let (call, holders) = (Call::of(Some(stage)), (!stage.is_closure()).then(|| bindings::declare(stage.member)));
    match stage.kind {
        Kind::Timer | Kind::Deadline => call.map_or_else(|| time(cx, stage), |call| call.value(cx, Caller::Part)),
        Kind::Test | Kind::Attempt => {
            let holds = call.map_or_else(|| verdict(cx, stage), |call| call.holds(cx, Caller::Part));
            let Some(closure) = later.first() else { return holds };
            let then = quote!(#BOOL::then_some(holds, #closure));
            let given = if stage.can_fail() { quote!(holds.map(|holds| #then)) } else { then };
            quote!(#holders let holds = #holds; #given)
        }
        Kind::Choice => {
            let arms: Vec<Ident> = (0..stage.member.moves.len()).map(arm_holder).gather();
            let chosen = match &call {
                None => {
                    let matched = choice::matched(cx, stage, &arms, &|code| only_lent(cx, stage, code));
                    let (matched, none) = (with_trigger(cx, stage, &matched), NONE);
                    quote!(#(let mut #arms = #none;)* #matched;)
                }
                Some(call) => {
                    let (value, question_mark) = (call.value(cx, Caller::Part), stage.can_fail().then(|| quote!(?)));
                    call.unpack(cx, &arms, &quote!((#value) #question_mark))
                }
            };
            let given = arms.iter().zip(by_arm(stage, later)).map(|(arm, closure)| match closure {
                Some(closure) => quote!(#BOOL::then_some(#arm.is_some(), #closure)),
                None => quote!(#arm),
            });
            let (statements, value) = with_effects(cx, stage, &chosen, given.gather());
            if stage.can_fail() {
                user_code::fallible(cx, stage.awaits(cx), &quote!(_), &statements, &value)
            } else {
                quote!(#statements #value)
            }
        }
        Kind::Acts(arm) => {
            let given: Vec<Ident> = acts::given_by(&stage.member.moves[arm]).into_values().gather();
            let run = match &call {
                None => own_acts(cx, stage, arm, &given),
                Some(call) => call.unpack(cx, &given, &call.value(cx, Caller::Part)),
            };
            let (statements, value) = with_effects(cx, stage, &run, given.iter().map(|it| quote!(#it)).gather());
            quote!(#statements #value)
        }
    }
}

/// `statements` with a `queue` and a `call` of their own, and a tuple of `values` and those.
fn with_effects(
    cx: &Context,
    stage: Stage,
    statements: &TokenStream,
    values: Vec<TokenStream>,
) -> (TokenStream, TokenStream) {
    let (private, event, error) = (&cx.names.private, &cx.signatures.event, &cx.signatures.error);
    let (queue, raised) = (stage.raises() > 0)
        .then(|| {
            let count = number(stage.raises());
            (quote!(let mut queue = #private::Raised::<#event, #count>::NONE;), quote!(queue,))
        })
        .unzip();
    let (call, errors) = stage
        .notes_errors()
        .then(|| (quote!(let mut call = #private::Call::<#error>::start();), quote!(call,)))
        .unzip();
    let is_unit = values.is_empty() && raised.is_none() && errors.is_none();
    (quote!(#queue #call #statements), if is_unit { quote!() } else { quote!((#(#values,)* #raised #errors)) })
}

fn time(cx: &Context, stage: Stage) -> TokenStream {
    let (row, code) = (stage.row(), stage.code()[0]);
    let ty = |delay: &Delay| if matches!(delay, Delay::TicksFrom(_)) { quote!(#U32) } else { quote!(#DURATION) };
    match (&row.trigger, row.deadline()) {
        (Trigger::Timer(timer), _) => user_code::value_or_reported(cx, code, &ty(&timer.delay)),
        (_, deadline) => {
            deadline.map(|it| trials::deadline_in_place(cx, stage.member, code, &ty(&it.delay))).unwrap_or_default()
        }
    }
}

/// Whether the guard holds or the attempt passes. What that binds is stored.
fn verdict(cx: &Context, stage: Stage) -> TokenStream {
    let (member, row, private) = (stage.member, stage.row(), &cx.names.private);
    if stage.kind == Kind::Attempt {
        return only_lent(cx, stage, trials::attempt_in_place(cx, member, Borrows::Checked).unwrap_or_default());
    }
    let (carried, holder) = (Carried::from_guard(row), bindings::held_by_guard(member));
    let holds = guards::guard_alone(cx, member, &carried.pack(&holder));
    let body = if stage.handover(cx) == Some(Handover::Fields) {
        let event = &cx.signatures.event;
        let (subject, stand_in) = match fields::subject(cx, row) {
            Some(subject) => (subject, None),
            None => (payloads::Subject::event(cx, row), Some(quote!(let event = #private::ruled_out::<&#event>();))),
        };
        let test = payloads::payload_test(cx, row, subject, holds);
        quote!(#stand_in #test)
    } else {
        let input = payloads::bind_input(cx, row, Access::Shared).filter(|_| stage.takes_dt());
        quote!(#input #holds)
    };
    if carried.is_empty() {
        return body;
    }
    let loan = Loan { cx, access: Access::Shared, awaits: false, span: carried.span() };
    let holds =
        loan.of_variables(&scope::variables(cx, &stage.wanted(), member.source), quote!((|| -> #BOOL { #body })()));
    only_lent(cx, stage, quote!(#holds && #holder.is_some()))
}

/// `value`, where what is bound for a later stage cannot borrow from a `&` parameter that has no lifetime of its own.
/// A host may lend that from something which its hooks change.
fn only_lent(cx: &Context, stage: Stage, value: TokenStream) -> TokenStream {
    let wanted = stage.wanted();
    let lent = cx.model.machine.parameters.iter().filter(|it| it.ty.lent.is_some() && wanted.has(&it.name));
    let span =
        Some(Carried::to_firing(stage.row())).filter(|it| !it.is_empty()).map_or(Span::call_site(), |it| it.span());
    let loan = Loan { cx, access: Access::Shared, awaits: choice::needs_open_loan(cx, stage), span };
    lent.filter(|_| !stage.later().is_empty() && stage.raises() == 0).fold(value, |value, Parameter { name, .. }| {
        // rustc's message quotes this variable, so its name gives the fix.
        let text = spelling::text(name);
        let lent = format_ident!("{}_without_a_named_lifetime", text.trim_matches('_'), span = span);
        let binding = bind(name, &quote!(#lent));
        loan.of(&lent, &quote!(#name), &quote!({ #binding #value }))
    })
}

/// Leaves the values for the target in the variables `given`.
fn own_acts(cx: &Context, stage: Stage, arm: usize, given: &[Ident]) -> TokenStream {
    let (member, row, no_hygiene) = (stage.member, stage.row(), Map::new);
    let ([own, of_row], names) = (stage.acts_apart(arm), acts::given_by(&member.moves[arm]));
    let (values, effect) = own.split_at(own.iter().take_while(|act| matches!(act, Act::Give { .. })).count());
    let (of_trigger, of_arm) = match row.target.arms().is_empty() {
        true => (Carried::to_firing(row).unpack(cx, &bindings::held_for_firing(member)).unwrap_or_default(), quote!()),
        false => choice::unpack(cx, stage, arm),
    };
    let (values, effect) = (
        user_code::acts(cx, row, values, &no_hygiene()),
        acts::with_target_data(cx, row, &names, effect, no_hygiene()),
    );
    let variables = scope::variables(cx, &stage.wanted(), member.source);
    let (shared, of_row) = (
        acts::for_every_arm(cx, member, &variables, arm),
        acts::with_target_data(cx, row, &names, of_row, no_hygiene()),
    );
    if given.is_empty() {
        let run = with_trigger(cx, stage, &quote!(#of_trigger { #of_arm #effect }; #shared #of_row));
        return quote!(#run;);
    }
    let own = quote!({ #of_arm #values { #effect } (#(#given,)*) });
    let run = quote!(#of_trigger #[allow(unused_mut)] let (#(mut #given,)*) = #own; #shared #of_row (#(#given,)*));
    let run = with_trigger(cx, stage, &run);
    quote!(let (#(#given,)*) = #run;)
}

/// `body` as an expression, with what the trigger binds.
fn with_trigger(cx: &Context, stage: Stage, body: &TokenStream) -> TokenStream {
    if stage.handover(cx).is_some() {
        return payloads::taking(cx, stage.row(), body);
    }
    let input = payloads::bind_input(cx, stage.row(), Access::Mutable).filter(|_| stage.takes_dt());
    quote!({ #input #body })
}
