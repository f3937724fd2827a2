//! One member of a row: when it matches, and the call that fires it.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::bindings::{self, Carried};
use super::inputs::Needs;
use super::part_calls::{Call, Caller, arm_holder};
use super::places::Places;
use super::returns::{self, flagged, midway_flag};
use super::scope::{self, Wanted};
use super::stages::{Kind, Stage};
use super::taking::Taken;
use super::user_code::{self, RowFunction, enclosed, fallible};
use super::{acts, choices, guards, hooks, moves, part_rows, payloads, stacks, trials, view};
use crate::analyse::retries::is_spent_at_start;
use crate::emit::common::context::Context;
use crate::emit::common::form::scrutinee_borrows;
use crate::emit::common::names::{ERR, OK, SOME};
use crate::emit::common::pieces::{Access, first_of};
use crate::emit::common::routines::{Likeness, Routines};
use crate::emit::common::signatures::{Function, Role, Signatures};
use crate::emit::observe::coverage;
use crate::emit::observe::errors::{Clause, blame};
use crate::emit::observe::{reports, searches};
use crate::lean::Lean;
use crate::lower::{Condition, Member, Need, conditions};
use crate::model::{EventId, Jump, Row, Target};

/// A call that fires a member.
pub struct Firing {
    pub name: String,
    pub call: TokenStream,
    /// Whether the call takes `event` by value.
    pub takes_event: bool,
}

/// Where a row is tried.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trying {
    /// For a timer or a `done`, which need no reason for a miss.
    Quietly,
    /// In a search that only reads, where `event` is a reference. A miss is noted in `search`.
    Reading,
    /// In one that may act, where it is a `&mut Option`.
    Acting,
}

/// What must hold, in order, for a member whose source is active, up to its attempt.
pub fn tests(cx: &Context, routines: &mut Routines, member: &Member, trying: Trying) -> Vec<TokenStream> {
    let (active, mut tests, mut conditions) = (quote!(machine.active), Vec::new(), conditions(member.row));
    let (private, explains) = (&cx.names.private, trying != Trying::Quietly);
    // One function tests both, since the guard sees what the pattern binds.
    conditions.dedup_by(|later, earlier| (*earlier, *later) == (Condition::Payload, Condition::Guard));
    for condition in conditions {
        let earlier = tests.len();
        match condition {
            Condition::Except => tests.extend(user_code::not_excepted(cx, member, &active)),
            Condition::Stack => tests.extend(stack_condition(cx, routines, member, explains)),
            Condition::Payload | Condition::Guard if !member.row.origin.is_own() => {
                let guard = part_rows::test(member).map(|call| {
                    let (places, reads) = (Places::default(), trying == Trying::Reading);
                    let caller = Caller::Machine(&active, &places);
                    let holds = if reads { call.would_hold(cx, caller) } else { call.holds(cx, caller) };
                    let needs_event = trying == Trying::Acting && condition == Condition::Payload;
                    let event = needs_event.then(|| quote!(let event = #private::offered(event);));
                    if explains { quote!(search.guard({ #event #holds })) } else { quote!(({ #event #holds })) }
                });
                tests.extend(guard);
            }
            Condition::Payload | Condition::Guard => {
                let guard = trials::carrying_guard(cx, member).filter(|_| trying != Trying::Reading).or_else(|| {
                    let later = uses_of_bindings(cx, routines, member);
                    let call = guards::guard_with(cx, routines, member, (&active, &Places::default()), later)?;
                    let needs_event = trying == Trying::Acting && condition == Condition::Payload;
                    Some(if needs_event { quote!({ let event = #private::offered(event); #call }) } else { call })
                });
                tests.extend(guard.map(|guard| if explains { quote!(search.guard(#guard)) } else { guard }));
            }
            // Callers know what an error in it leads to.
            Condition::Attempt => {}
        }
        for test in &mut tests[earlier..] {
            *test = searches::tested(cx, member.row, condition, std::mem::take(test));
        }
    }
    tests
}

/// The clauses after a guard that binds for them, which may be what gives the bindings their types.
fn uses_of_bindings(cx: &Context, routines: &mut Routines, member: &Member) -> Option<TokenStream> {
    let (row, private) = (member.row, &cx.names.private);
    (!Carried::from_guard(row).is_empty()).then_some(())?;
    let attempt = trials::attempt(cx, routines, member, &quote!(false)).into_iter();
    let last = match row.deadline() {
        Some(deadline) => trials::deadline(cx, member, &deadline.delay),
        None if Carried::to_firing(row).is_empty() => quote!(()),
        None => {
            let call = firing(cx, routines, member).call;
            quote!({ let event = #private::bound(event); #call })
        }
    };
    Some(quote!(#(let _ = #attempt;)* let _ = #last;))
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
    let (row, takes_event) = (member.row, member.row.takes_payload);
    let (name, code) = (row_function_name(cx, routines, member), row.firing_code().gather::<Vec<_>>());
    let call = if Carried::to_firing(row).is_empty() {
        firing_call(cx, routines, member, &name)
    } else {
        let (event, flag) = (
            takes_event.then(|| quote!(let mut event = event;)),
            midway_flag(row).map(|_| quote!(let is_midway = &mut is_midway;)),
        );
        let (body, is_async) = (firing_body(cx, routines, member), cx.signatures.is_async(Role::Action));
        if !row.origin.is_own() {
            return Firing { name, call: quote!({ #body }), takes_event };
        }
        let body = if row.scrutinee_can_fail() {
            fallible(cx, is_async, &quote!(()), &quote!({ #body };), &quote!(()))
        } else {
            enclosed(cx, &code, is_async, &body)
        };
        trials::in_host(cx, member, &code, &quote!(#event #flag #body))
    };
    Firing { name, call: returns::checked_for_return(cx, row, call), takes_event }
}

fn takes_input(row: &Row) -> bool {
    row.alternatives().is_empty() && row.firing_code().any(|code| payloads::mentions_binding(row, code))
}

fn firing_call(cx: &Context, routines: &mut Routines, member: &Member, name: &str) -> TokenStream {
    let (row, event) = (member.row, &cx.signatures.event);
    let event = row.takes_payload.then(|| (quote!(mut event: #event,), quote!(event,)));
    let inputs = [
        event,
        payloads::input_parameter(cx, row).filter(|_| takes_input(row)),
        choices::occasion(cx, row),
        midway_flag(row),
    ];
    let (parameters, arguments): (TokenStream, TokenStream) = inputs.into_iter().flatten().unzip();
    let self_span = row.firing_code().find_map(|code| code.self_span).filter(|_| row.origin.is_own());
    let function = RowFunction { lint_levels: row.attributes.lint_levels(), name: name.to_owned(), self_span };
    let role = cx.signatures.moving(Signatures::running(cx.model, row.firing_code()));
    let path = function.path(cx, routines, |routines, name, receiver| {
        let body = firing_body(cx, routines, member);
        let function = if row.scrutinee_can_fail() && !row.origin.is_own() {
            Function::new(parameters, body).returning(&cx.signatures.or_error(&quote!()))
        } else if row.scrutinee_can_fail() {
            Function::new(parameters, quote!({ #body }; #[allow(unreachable_code)] #OK(())))
                .returning(&cx.signatures.or_error(&quote!()))
        } else {
            Function::new(parameters, body)
        };
        cx.signatures.define(role, name, receiver, function)
    });
    let view = self_span.map(|_| view::view_of(cx, member.source, &quote!(machine.active), false));
    cx.signatures.call(role, &path, view.map(|view| quote!(#view,)), &arguments)
}

/// Binds what the trigger gives, and makes the move.
fn firing_body(cx: &Context, routines: &mut Routines, member: &Member) -> TokenStream {
    let (row, transition) = (member.row, transition(cx, routines, member));
    if !row.origin.is_own() {
        return transition;
    }
    if !row.takes_payload {
        let input = payloads::bind_input(cx, row, Access::Mutable).filter(|_| takes_input(row));
        return quote!(#input #transition);
    }
    payloads::taking(cx, row, &transition)
}

/// `call`, which fires `member`, and then its report and the `transition` hooks. If the row's scrutinee can fail, this
/// says whether it has fired.
pub fn announced(
    cx: &Context,
    routines: &mut Routines,
    member: &Member,
    event: Option<EventId>,
    call: TokenStream,
) -> TokenStream {
    let (used, leaves) = (coverage::report_use(cx, member.row), coverage::report_leaves(cx));
    let report = reports::report_firing(cx, routines, member, event);
    let report = used.map(|used| quote!(#used #leaves #report)).or(report);
    let hooks = hooks::announce(cx, routines, &quote!(#SOME(from)), Some((member, event)));
    let from = (cx.model.machine.options.trace || hooks.is_some()).then(|| quote!(let from = machine.active;));
    let from = quote!(#leaves #from);
    if member.row.scrutinee_can_fail() {
        let blame = blame(cx, member.row, Clause::Scrutinee);
        quote!({ #from let result = #call; #blame call.ok(result).is_some() && { #report #hooks true } })
    } else if report.is_some() || hooks.is_some() {
        quote!({ #from #call; #report #hooks })
    } else {
        call
    }
}

fn row_function_name(cx: &Context, routines: &mut Routines, member: &Member) -> String {
    let row = member.row;
    let jump =
        row.target.jumps().first().copied().filter(|_| row.firing_code().next().is_none() && row.effect.is_empty());
    let stem = match jump {
        None => cx.names.of_row(row, ""),
        Some(Jump::Stay | Jump::Reject(_) | Jump::Defer(_)) => "stay".to_owned(),
        Some(Jump::Pop) => "pop".to_owned(),
        Some(Jump::Go(destination)) => cx.states.routine_for("go_to", destination.state.id),
        Some(Jump::Push(destination)) => cx.states.routine_for("push", destination.state.id),
    };
    let sees_view = !row.origin.is_own() && row.firing_code().any(|code| code.self_span.is_some());
    let wanted = Needs::after(Wanted::new(row.firing_code(), &[]), &row.origin.0).all;
    let likeness = Likeness {
        courses: member.moves.iter().map(|movement| movement.courses.clone()).gather(),
        route: jump.map(|_| member.moves[0].route.clone()).unwrap_or_default(),
        source: (scrutinee_borrows(cx.model, member) || sees_view).then_some(member.source),
        owners: scope::owners(&scope::variables(cx, &wanted, member.source)),
    };
    routines.variant(stem, likeness)
}

/// Fires the first of `members` that matches, and says whether one did. They are on a timer or on `done`.
///
/// `spend` marks that as having had its turn. After a scrutinee, an arm may have done so already. An error counts as a
/// miss.
pub fn first_match(
    cx: &Context,
    routines: &mut Routines,
    members: &[&Member],
    spend: Option<&TokenStream>,
    on_miss: &TokenStream,
) -> TokenStream {
    let (mut branches, mut last) = (TokenStream::new(), quote!({ #on_miss false }));
    for member in members {
        let mut conditions = tests(cx, routines, member, Trying::Quietly);
        conditions.extend(trials::reported_attempt(cx, routines, member, &quote!(#on_miss break 'rows false)));
        let call = firing(cx, routines, member).call;
        let call = announced(cx, routines, member, None, call);
        let is_plain = matches!(member.row.target, Target::Plain(_));
        let fire = if member.row.scrutinee_can_fail() {
            quote!({ if #call { #spend true } else { #on_miss false } })
        } else if is_plain && is_spent_at_start(member, &member.moves[0]) {
            quote!({ #spend #call; true })
        } else {
            quote!({ #call; #spend true })
        };
        if conditions.is_empty() {
            last = fire;
            break;
        }
        branches.extend(quote!(if #(#conditions)&&* #fire else));
    }
    let holders: TokenStream = members.iter().map(|member| bindings::declare(member)).gather();
    let label = members.iter().any(|member| member.row.attempt_can_fail()).then(|| quote!('rows:));
    let is_bare = label.is_none() && holders.is_empty();
    searches::reported(
        cx,
        if is_bare { quote!(#branches #last) } else { quote!((#label { #holders #branches #last })) },
    )
}

/// The steps of `member`.
fn transition(cx: &Context, routines: &mut Routines, member: &Member) -> TokenStream {
    if let Some(call) = Call::of(Stage::of(member, Kind::Choice)) {
        return choice_of_part(cx, routines, &call);
    }
    if let Target::Match { scrutinee, arms } = &member.row.target {
        return choices::choice(cx, routines, member, scrutinee, arms);
    }
    whole_move(cx, routines, member, 0)
}

/// The part's `match` has ended before anything moves, so each arm is a move like any other.
fn choice_of_part(cx: &Context, routines: &mut Routines, call: &Call) -> TokenStream {
    let member = call.stage.member;
    let arms: Vec<Ident> = (0..member.moves.len()).map(arm_holder).gather();
    let branches = arms.iter().enumerate().map(|(index, arm)| {
        let (spend, steps) = (choices::spend_in_arm(member, index), whole_move(cx, routines, member, index));
        (quote!(#arm.is_some()), quote!(#spend #steps))
    });
    let (branches, value) =
        (first_of(branches), call.value(cx, Caller::Machine(&quote!(machine.active), &Places::default())));
    if !call.stage.can_fail() {
        let unpack = call.unpack(cx, &arms, &value);
        return quote!(#unpack #branches);
    }
    let chosen = quote!(match #value { #OK(chosen) => chosen, #ERR(error) => break 'fired #ERR(error) });
    let unpack = call.unpack(cx, &arms, &chosen);
    quote!('fired: { #unpack { #branches }; #OK(()) })
}

/// The move with this index, from its departure to its arrival.
fn whole_move(cx: &Context, routines: &mut Routines, member: &Member, index: usize) -> TokenStream {
    let (movement, given, places) = (&member.moves[index], acts::given_by(&member.moves[index]), &Places::default());
    let act = match member.row.origin.is_own() {
        true => acts::act(cx, routines, member, index, places, &mut Taken::InPlace),
        false => part_rows::act(cx, routines, member, index, (&quote!(machine.active), places)),
    };
    if movement.stays() {
        return act;
    }
    let courses = moves::print(cx, routines, movement, &given);
    moves::follow(cx, &courses, &flagged(member.row, act))
}
