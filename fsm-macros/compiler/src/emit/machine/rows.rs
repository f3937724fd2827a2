//! One member of a row: when it matches, and the call that fires it.

use proc_macro2::TokenStream;
use quote::quote;

use super::places::Places;
use super::returns::{self, flagged, midway_flag};
use super::scope::{self, Wanted};
use super::taking::Taken;
use super::user_code::{self, RowFunction, used_by};
use super::{acts, choices, guards, moves, stacks, view};
use crate::analyse::retries::is_spent_at_start;
use crate::emit::common::context::Context;
use crate::emit::common::form::scrutinee_borrows;
use crate::emit::common::pieces::Access;
use crate::emit::common::routines::{Likeness, Routines};
use crate::emit::common::signatures::{Function, Role};
use crate::emit::observe::reports;
use crate::lean::Lean;
use crate::lower::{Condition, Member, Need, conditions};
use crate::model::{Jump, Target};

/// A call that fires a member.
pub struct Firing {
    pub name: String,
    pub call: TokenStream,
    /// Whether the call takes `event` by value.
    pub takes_event: bool,
}

/// What must hold, in order, for a member whose source is active. If `explains`, a failure is noted in `search`.
pub fn tests(cx: &Context, routines: &mut Routines, member: &Member, explains: bool) -> Vec<TokenStream> {
    let (active, mut tests, mut conditions) = (quote!(machine.active), Vec::new(), conditions(member.row));
    // One function tests both, since the guard sees what the pattern binds.
    conditions.dedup_by(|later, earlier| (*earlier, *later) == (Condition::Payload, Condition::Guard));
    for condition in conditions {
        match condition {
            Condition::Except => tests.extend(user_code::not_excepted(cx, member, &active)),
            Condition::Stack => tests.extend(stack_condition(cx, routines, member, explains)),
            Condition::Payload | Condition::Guard => {
                let guard = guards::guard(cx, routines, member, &active, &Places::default());
                tests.extend(guard.map(|guard| if explains { quote!(search.guard(#guard)) } else { guard }));
            }
        }
    }
    tests
}

pub fn stack_condition(cx: &Context, routines: &mut Routines, member: &Member, explains: bool) -> Option<TokenStream> {
    let noted = |method: TokenStream, holds: TokenStream| {
        if explains { quote!(search.#method(#holds)) } else { quote!((#holds)) }
    };
    match member.moves[0].need.as_ref()? {
        &Need::Room { child, restarts } => {
            let (stack, is_restart) = (
                stacks::stack(cx, routines, cx.tree.parent(child), Access::Shared),
                restarts.then(|| cx.states.is_active(child)).into_iter(),
            );
            Some(noted(quote!(can_push), quote!(#(#is_restart ||)* #stack.has_room())))
        }
        Need::Saved(parents) => {
            let stacks = parents.iter().map(|&parent| stacks::stack(cx, routines, parent, Access::Shared));
            Some(noted(quote!(can_pop), quote!(#(#stacks.has_saved())||*)))
        }
    }
}

pub fn firing(cx: &Context, routines: &mut Routines, member: &Member) -> Firing {
    let row = member.row;
    let (name, takes_event) = (row_function_name(cx, routines, member), row.takes_payload);
    let ((occasions, occasion), (flags, flag)) = (choices::occasion(cx, row).unzip(), midway_flag(row).unzip());
    let define = |routines: &mut Routines| {
        let event = &cx.signatures.event;
        let (private, mut body) = (&cx.names.private, transition(cx, routines, member));
        if takes_event {
            let (pattern, used) =
                (cx.events.of_trigger(row, |pattern| quote!(#pattern)), used_by(&row.patterns(), &row.guard));
            let allow = user_code::allow_unused(row);
            body = quote!(match event { #allow #pattern => { #used #body } _ => #private::impossible() });
        }
        let event = takes_event.then(|| quote!(mut event: #event,));
        Function::new(quote!(#event #occasions #flags), body)
    };
    let function =
        RowFunction { row, name: name.clone(), self_span: row.firing_code().find_map(|code| code.self_span) };
    let path = function.path(cx, routines, |routines, name, receiver| {
        cx.signatures.define(Role::Action, name, receiver, define(routines))
    });
    let view = function.self_span.map(|_| view::view_of(cx, member.source, &quote!(machine.active), false));
    let event = takes_event.then(|| quote!(event,));
    let call =
        cx.signatures.call(Role::Action, &path, view.map(|view| quote!(#view,)), &quote!(#event #occasion #flag));
    Firing { name, call: returns::checked_for_return(cx, row, call), takes_event }
}

fn row_function_name(cx: &Context, routines: &mut Routines, member: &Member) -> String {
    let row = member.row;
    let jump =
        row.target.jumps().first().copied().filter(|_| row.firing_code().next().is_none() && row.effect.is_empty());
    let stem = match jump {
        None => cx.names.of_row(row, ""),
        Some(Jump::Stay) => "stay".to_owned(),
        Some(Jump::Pop) => "pop".to_owned(),
        Some(Jump::Go(destination)) => cx.states.routine_for("go_to", destination.state.id),
        Some(Jump::Push(destination)) => cx.states.routine_for("push", destination.state.id),
    };
    let likeness = Likeness {
        courses: member.moves.iter().map(|movement| movement.courses.clone()).gather(),
        route: jump.map(|_| member.moves[0].route.clone()).unwrap_or_default(),
        source: scrutinee_borrows(cx.model, member).then_some(member.source),
        owners: scope::owners(&scope::variables(cx, &Wanted::new(row.firing_code(), &[]), member.source)),
    };
    routines.variant(stem, likeness)
}

/// Fires the first of `members` that matches, and says whether one did. They are on a timer or on `done`.
///
/// `spend` marks that as having had its turn. After a scrutinee, an arm may have done so already.
pub fn first_match(
    cx: &Context,
    routines: &mut Routines,
    members: &[&Member],
    spend: Option<&TokenStream>,
    on_miss: &TokenStream,
) -> TokenStream {
    let mut branches = TokenStream::new();
    for member in members {
        let (conditions, call) = (tests(cx, routines, member, false), firing(cx, routines, member).call);
        let call = reports::reported(cx, routines, member, None, call);
        let is_plain = matches!(member.row.target, Target::Plain(_));
        let fire = if is_plain && is_spent_at_start(member, &member.moves[0]) {
            quote!({ #spend #call; true })
        } else {
            quote!({ #call; #spend true })
        };
        if conditions.is_empty() {
            return quote!(#branches #fire);
        }
        branches.extend(quote!(if #(#conditions)&&* #fire else));
    }
    quote!(#branches { #on_miss false })
}

/// The body of the function that fires `member`.
fn transition(cx: &Context, routines: &mut Routines, member: &Member) -> TokenStream {
    if let Target::Match { scrutinee, arms } = &member.row.target {
        return choices::choice(cx, routines, member, scrutinee, arms);
    }
    let (movement, given) = (&member.moves[0], acts::given_by(&member.moves[0]));
    let act = acts::act(cx, routines, member, 0, &Places::default(), &mut Taken::InPlace);
    if movement.stays() {
        return act;
    }
    let courses = moves::print(cx, routines, movement, &given);
    moves::follow(cx, &courses, &flagged(member.row, act))
}
