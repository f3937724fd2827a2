//! Prints the steps of a move.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::acts::Given;
use super::passes::{self, Pass};
use super::{history, stacks, storage};
use crate::analyse::done_after;
use crate::emit::common::context::Context;
use crate::emit::common::pieces::{Access, first_of, number};
use crate::emit::common::routines::Routines;
use crate::lean::Lean;
use crate::lower::{Course, Move, Position, Route, Step, When};
use crate::model::{ROOT, StateId};
use crate::syntax::{Hook, Recall};

/// A move in two halves, for a `match` to end between them.
pub struct Halves {
    /// Leaves, and acts.
    pub departure: TokenStream,
    /// The variables of the departure that the arrival needs.
    pub carried: Vec<Ident>,
    pub arrival: TokenStream,
}

/// The code of one course. It is split at `Step::Act`, so that the acts are printed once for all courses.
pub struct Printed {
    condition: TokenStream,
    pub departure: TokenStream,
    pub arrival: TokenStream,
}

pub fn print(cx: &Context, routines: &mut Routines, movement: &Move, given: &Given) -> Vec<Printed> {
    movement
        .courses
        .iter()
        .map(|course| print_course(cx, routines, course, &course.steps, &movement.route, given))
        .gather()
}

/// The same, where the departure of each course has been printed otherwise.
pub fn print_arrivals(
    cx: &Context,
    routines: &mut Routines,
    movement: &Move,
    given: &Given,
    departures: Vec<TokenStream>,
) -> Vec<Printed> {
    let courses = movement.courses.iter().zip(departures).map(|(course, departure)| {
        let arrival = course.steps.rsplit(|step| *step == Step::Act).next().unwrap_or_default();
        Printed { departure, ..print_course(cx, routines, course, arrival, &movement.route, given) }
    });
    courses.gather()
}

/// A move that has one course and no acts, such as the start.
pub fn print_whole(cx: &Context, routines: &mut Routines, movement: &Move, given: &Given) -> TokenStream {
    print(cx, routines, movement, given).into_iter().concat_map(|course| [course.departure, course.arrival]).gather()
}

pub fn condition(cx: &Context, routines: &mut Routines, when: When) -> TokenStream {
    match when {
        When::Always => quote!(true),
        When::Active(state) => cx.states.is_active(state),
        When::Inactive(state) => {
            let is_active = cx.states.is_active(state);
            quote!(!#is_active)
        }
        When::HasSaved(parent) => {
            let stack = stacks::stack(cx, routines, parent, Access::Shared);
            quote!(#stack.has_saved())
        }
    }
}

fn print_course(
    cx: &Context,
    routines: &mut Routines,
    course: &Course,
    printed: &[Step],
    route: &Route,
    given: &Given,
) -> Printed {
    let (tree, done) = (cx.tree, done_after(cx.plan, course, route));
    let (mut departure, mut steps) = (TokenStream::new(), TokenStream::new());
    for &step in printed {
        match step {
            Step::Remember(position) => steps.extend(passes::visit_at(cx, routines, Pass::Remember, position)),
            Step::Exit(position) => steps.extend(passes::visit_at(cx, routines, Pass::Hooks(Hook::Exit), position)),
            Step::Suspend(position) => {
                steps.extend(passes::visit_at(cx, routines, Pass::Hooks(Hook::Suspend), position))
            }
            Step::Discard { entered, keep } => steps.extend(passes::discard_for(cx, routines, entered, keep)),
            Step::Act => departure = std::mem::take(&mut steps),
            Step::Clear(position) => steps.extend(storage::clear(cx, routines, position)),
            Step::Save(parent) => steps.extend(stacks::save(cx, routines, parent)),
            Step::Restore(parent) => steps.extend(stacks::restore(cx, routines, parent)),
            Step::Activate(state) => {
                steps.extend(cx.states.set_leaves(Position::of(tree, state).scope(), &route.entered(tree, state)));
            }
            Step::Recall(parent, Recall::Deep) => steps.extend(passes::visit(cx, routines, Pass::Recall, parent)),
            Step::Recall(parent, Recall::Shallow) => steps.extend(history::recall(cx, routines, parent)),
            Step::ResetIfDone(parent) => steps.extend(history::reset_if_done(cx, parent)),
            Step::Record { unless_going_back } => steps.extend(history::record(unless_going_back)),
            Step::NoteChange(position) => steps.extend(note_change(cx, position)),
            Step::BecomeDone => steps.extend(owe_done(cx, &done)),
            Step::Enter(state) => steps.extend(passes::enter(cx, routines, state, route, given)),
            Step::Resume(parent) => steps.extend(passes::visit_inside(cx, routines, Pass::Hooks(Hook::Resume), parent)),
            Step::RaiseDone => steps.extend(for_each_done(cx, &done, &quote!(queue.done))),
        }
    }
    Printed { condition: condition(cx, routines, course.when), departure, arrival: steps }
}

pub fn note_change(cx: &Context, position: Position) -> TokenStream {
    let (private, scope) = (&cx.names.private, number(position.scope().0));
    let kind = if matches!(position, Position::Own(_)) { quote!(Own) } else { quote!(ChildOf) };
    quote!(call.changes(#private::Position::#kind(#scope));)
}

fn owe_done(cx: &Context, states: &[StateId]) -> Option<TokenStream> {
    cx.form.can_owe_done.then(|| for_each_done(cx, states, &quote!(machine.owed.add)))
}

/// Calls `method` with the turn of each of `states` that is done.
fn for_each_done(cx: &Context, states: &[StateId], method: &TokenStream) -> TokenStream {
    let conditions = states.iter().map(|&state| cx.states.is_done(state));
    let turns = states.iter().map(|&state| number(cx.plan.done_turn(state)));
    quote!(#(if #conditions { #method(#turns); })*)
}

/// Takes the first course whose condition holds, with `act` in the middle.
pub fn follow(cx: &Context, courses: &[Printed], act: &TokenStream) -> TokenStream {
    let before = leaves_before(cx);
    if !act.is_empty() {
        let Halves { departure, arrival, .. } = halves(cx, courses, act);
        return quote!(#before #departure #arrival);
    }
    let branches =
        courses.iter().map(|Printed { condition, departure, arrival }| (condition, quote!(#departure #arrival)));
    let (steps, [poison, cure]) = (first_of(branches), poisoning(cx));
    quote!(#before #poison #steps #cure)
}

/// Both halves read `before`.
pub fn halves(cx: &Context, courses: &[Printed], act: &TokenStream) -> Halves {
    // The departure can change a stack, so the arrival cannot test a course's condition again.
    let mut carried: Vec<Ident> = (0..courses.len()).map(|index| format_ident!("takes_course_{index}")).gather();
    let leave = first_of(carried.iter().zip(courses.iter().map(|course| course.departure.clone())));
    let arrive = first_of(carried.iter().zip(courses.iter().map(|course| course.arrival.clone())));
    carried.pop();
    let (conditions, [poison, cure]) = (courses.iter().map(|course| &course.condition), poisoning(cx));
    let departure = quote!(#poison #(let #carried = #conditions;)* #leave #act);
    Halves { departure, carried, arrival: quote!(#arrive #cure) }
}

/// What begins a move, and what ends it.
fn poisoning(cx: &Context) -> [Option<TokenStream>; 2] {
    [true, false].map(|is_poisoned| cx.form.can_be_poisoned.then(|| quote!(machine.poisoned = #is_poisoned;)))
}

/// Declares `before`, if a move has a use for it.
pub fn leaves_before(cx: &Context) -> Option<TokenStream> {
    let has_hooks = |hook| cx.plan.schedule.hooks.range((hook, ROOT)..(hook, cx.tree[ROOT].end)).next().is_some();
    (has_hooks(Hook::Exit) || has_hooks(Hook::Suspend) || cx.model.machine.options.history.is_some())
        .then(|| quote!(let before = machine.active;))
}
