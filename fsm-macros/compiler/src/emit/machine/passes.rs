//! Walks over the active states: entering, leaving, updating, and keeping history.
//!
//! Each state gets a routine for a pass only if it, or a state inside it, has something to do.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::acts::Given;
use super::places::Places;
use super::{clocks, history, hooks, stacks, storage, values};
use crate::emit::common::context::Context;
use crate::emit::common::names::{DURATION, SOME, USIZE};
use crate::emit::common::pieces::Access;
use crate::emit::common::routines::Routines;
use crate::emit::common::signatures::{Function, Role};
use crate::lean::Lean;
use crate::lower::{Keep, Position, Route, Task, in_visiting_order, is_leaving, tasks};
use crate::model::StateId;
use crate::syntax::Hook;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pass {
    /// For `Enter` and `Resume`, the leaves are already those after the row. For `Exit` and
    /// `Suspend`, `before` holds the leaves that `self` shows.
    Hooks(Hook),
    /// Records the history of the states that are about to be left or saved.
    Remember,
    /// Sets the leaves from that history, at every level.
    Recall,
}

impl Pass {
    fn verb(self) -> &'static str {
        match self {
            Self::Hooks(hook) => hook.name(),
            Self::Remember => "remember",
            Self::Recall => "recall",
        }
    }
}

/// Calls a routine with the signature of `pass`, unless its body is empty.
fn pass_routine(
    cx: &Context,
    routines: &mut Routines,
    pass: Pass,
    kind: &str,
    state: StateId,
    body: impl FnOnce(&mut Routines) -> TokenStream,
) -> Option<TokenStream> {
    let (active, hooks) = (cx.states.active_type(), cx.signatures.moving(Role::PromptAction));
    let (role, parameters, arguments) = match pass {
        Pass::Hooks(Hook::Update) => (hooks, quote!(dt: #DURATION,), quote!(dt,)),
        Pass::Hooks(hook) if is_leaving(hook) => (hooks, quote!(before: #active,), quote!(before,)),
        Pass::Hooks(_) => (hooks, quote!(), quote!()),
        Pass::Remember | Pass::Recall => (Role::Storage, quote!(), quote!()),
    };
    let routine =
        routines.optional(&cx.states.routine_for(&format!("{}_{kind}", pass.verb()), state), |routines, name| {
            let body = Some(body(routines)).filter(|body| !body.is_empty())?;
            let definition = cx.signatures.define(role, name, None, Function::new(parameters, body));
            Some(quote!(#[inline] #definition))
        })?;
    let call = cx.signatures.call(role, &quote!(#routine), None, &arguments);
    Some(quote!(#call;))
}

/// Runs `pass` on `state` and the active states inside it.
pub fn visit(cx: &Context, routines: &mut Routines, pass: Pass, state: StateId) -> Option<TokenStream> {
    // Many leaves have only their clock to start, which is shorter than a call.
    let has_only_a_clock = cx.tree[state].is_leaf()
        && !cx.plan.slots.stores(state)
        && cx.plan.slots.timers_of[state.0].is_empty()
        && cx.plan.schedule.hooks_of(Hook::Enter, state).is_empty();
    if pass == Pass::Hooks(Hook::Enter) && has_only_a_clock {
        return Some(visit_body(cx, routines, pass, state)).filter(|body| !body.is_empty());
    }
    pass_routine(cx, routines, pass, "state", state, |routines| visit_body(cx, routines, pass, state))
}

fn visit_body(cx: &Context, routines: &mut Routines, pass: Pass, state: StateId) -> TokenStream {
    let inside = if is_written_out(cx, pass, state) {
        Some(inside_body(cx, routines, pass, state)).filter(|body| !body.is_empty())
    } else {
        visit_inside(cx, routines, pass, state)
    };
    let own = match pass {
        Pass::Hooks(hook) => return run_tasks(cx, routines, hook, state, &Given::new(), inside),
        Pass::Remember => history::remember(cx, state, || stacks::stack(cx, routines, state, Access::Shared)),
        Pass::Recall => history::recall(cx, routines, state),
    };
    quote!(#own #inside)
}

fn inside_body(cx: &Context, routines: &mut Routines, pass: Pass, parent: StateId) -> TokenStream {
    let visits = cx.tree[parent].children.iter().filter_map(|&child| {
        if !is_written_out(cx, pass, parent) {
            return Some((child, visit(cx, routines, pass, child)?));
        }
        Some(visit_body(cx, routines, pass, child))
            .filter(|body| !body.is_empty())
            .map(|body| (child, quote!({ #body })))
    });
    if_active(cx, pass, parent, visits.gather())
}

/// Whether the visits to the children of `parent` are written out instead of called. To prove a future `Send`, rustc
/// recurses through each future that it awaits, and two calls for each level would pass its limit.
fn is_written_out(cx: &Context, pass: Pass, parent: StateId) -> bool {
    let depth = cx.tree[parent].depth;
    cx.model.machine.is_async && matches!(pass, Pass::Hooks(_)) && depth > 2 && !depth.is_multiple_of(16)
}

/// The visit to `state`. `inside` is that to its children, if they have anything to do.
fn run_tasks(
    cx: &Context,
    routines: &mut Routines,
    hook: Hook,
    state: StateId,
    given: &Given,
    inside: Option<TokenStream>,
) -> TokenStream {
    let mut steps = TokenStream::new();
    for task in tasks(hook) {
        match task {
            Task::FillData => match fill_data(cx, routines, state, given) {
                Some(fill) => steps.extend(fill),
                // Every row that can enter this state gives the missing value, and so does not come here.
                None => {
                    let private = &cx.names.private;
                    return quote!(#private::ruled_out::<()>(););
                }
            },
            Task::StartClock => steps.extend(clocks::start_clock(cx, state)),
            Task::Hooks => steps.extend(hooks(cx, routines, hook, state)),
            Task::StartTimers => steps.extend(clocks::start_timers(cx, routines, state)),
            Task::VisitChildren => steps.extend(inside.clone()),
            // Without hooks to run, saved states go with the node.
            Task::DiscardSaved => steps.extend(inside.as_ref().and_then(|_| discard(cx, routines, state, &quote!(0)))),
        }
    }
    steps
}

pub fn visit_inside(cx: &Context, routines: &mut Routines, pass: Pass, parent: StateId) -> Option<TokenStream> {
    if cx.tree[parent].is_leaf() {
        return None;
    }
    pass_routine(cx, routines, pass, "inside", parent, |routines| inside_body(cx, routines, pass, parent))
}

/// Makes those of the `visits` to the children of `parent` whose state is active.
pub fn if_active(cx: &Context, pass: Pass, parent: StateId, mut visits: Vec<(StateId, TokenStream)>) -> TokenStream {
    if cx.tree[parent].is_parallel || visits.is_empty() {
        if let Pass::Hooks(hook) = pass {
            visits = in_visiting_order(hook, visits);
        }
        return visits.into_iter().map(|(_, visit)| visit).gather();
    }
    let (patterns, calls): (Vec<_>, Vec<_>) =
        visits.into_iter().map(|(child, visit)| (cx.states.leaves(child), visit)).unzip();
    let leaf = cx.states.active_leaf(parent);
    quote!(match #leaf { #(#patterns => { #calls })* _ => {} })
}

pub fn visit_at(cx: &Context, routines: &mut Routines, pass: Pass, position: Position) -> Option<TokenStream> {
    match position {
        Position::Own(state) => visit(cx, routines, pass, state),
        Position::ChildOf(parent) => visit_inside(cx, routines, pass, parent),
    }
}

pub fn hooks(cx: &Context, routines: &mut Routines, hook: Hook, state: StateId) -> TokenStream {
    let seen = if is_leaving(hook) { quote!(before) } else { quote!(machine.active) };
    cx.plan
        .schedule
        .hooks_of(hook, state)
        .iter()
        .map(|member| hooks::hook(cx, routines, member, &seen, &Places::default()))
        .gather()
}

/// Enters `state` and those inside it along `route`, with the data in `given`.
pub fn enter(cx: &Context, routines: &mut Routines, state: StateId, route: &Route, given: &Given) -> TokenStream {
    let (pass, span) = (Pass::Hooks(Hook::Enter), cx.tree.span(state));
    if given.range((span.start, 0)..(span.end, 0)).next().is_none() {
        return visit(cx, routines, pass, state).unwrap_or_default();
    }
    let inside = match route.recall_at(state) {
        Some(_) => visit_inside(cx, routines, pass, state),
        None => Some(
            route
                .children_entered(cx.tree, state)
                .iter()
                .map(|&child| enter(cx, routines, child, route, given))
                .gather(),
        ),
    };
    run_tasks(cx, routines, Hook::Enter, state, given, inside)
}

/// Gives `state` its node. `None` if a datum is not `given` and has no default.
fn fill_data(cx: &Context, routines: &mut Routines, state: StateId, given: &Given) -> Option<TokenStream> {
    let (mut steps, mut values) = (TokenStream::new(), Vec::new());
    for (index, datum) in cx.tree[state].data.iter().enumerate() {
        let name = given.get(&(state, index)).cloned().unwrap_or_else(|| format_ident!("default_{index}"));
        if !given.contains_key(&(state, index)) {
            let (ty, value) = (&datum.ty, values::default(cx, routines, state, index)?);
            steps.extend(quote!(let #name: #ty = #value;));
        }
        values.push(quote!(#name));
    }
    steps.extend(storage::store_node(cx, routines, state, &values));
    Some(steps)
}

/// Discards all but the oldest `keep` saved children. Each takes the active child's place for
/// as long as its `exit` hooks run.
fn discard(cx: &Context, routines: &mut Routines, parent: StateId, keep: &TokenStream) -> Option<TokenStream> {
    cx.plan.stacks.get(&parent)?;
    let stack = stacks::stack(cx, routines, parent, Access::Mutable);
    let Some(exit) = visit_inside(cx, routines, Pass::Hooks(Hook::Exit), parent) else {
        return Some(quote!(#stack.0.truncate(#keep);));
    };
    let call = routines.call(
        cx.signatures.moving(Role::PromptAction),
        &cx.states.routine_for("discard_saved", parent),
        &quote!(#keep, before,),
        |routines| {
            let (active, swap) = (cx.states.active_type(), stacks::swap(cx, routines, parent));
            let body = quote!(while let #SOME(mut saved) = #stack.take_above(keep) { #swap #exit #swap });
            Function::new(quote!(keep: #USIZE, before: #active,), body)
        },
    );
    Some(quote!(#call;))
}

pub fn discard_for(cx: &Context, routines: &mut Routines, entered: StateId, keep: Keep) -> Option<TokenStream> {
    let parent = cx.tree.parent(entered);
    cx.plan.stacks.get(&parent).filter(|stack| stack.can_lose(entered, keep))?;
    let stack = (keep == Keep::Older).then(|| stacks::stack(cx, routines, parent, Access::Shared));
    let discard = discard(cx, routines, parent, &quote!(keep))?;
    Some(stacks::unless_restarted(cx, entered, stack, &discard))
}
