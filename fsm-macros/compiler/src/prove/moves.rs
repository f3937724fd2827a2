//! Replays the steps of a move on a situation.

use std::ops::Range;

use super::choices::{Answer, Question};
use super::closure::Occasion;
use super::counted::{any_depth, any_saved};
use super::hooks::{act, run_hooks, visit_in, visit_saved};
use super::play::{Note, Play, gives_errors};
use super::situation::{Fact, Frame, Mark, active_in};
use crate::analyse::{Signal, newly_done};
use crate::lean::Lean;
use crate::lower::{Keep, Member, Move, Need, Position, Route, Step, When};
use crate::model::{ROOT, StateId, Target};
use crate::syntax::{Hook, Recall};

pub fn holds(play: &Play, when: When) -> bool {
    match when {
        When::HasSaved(parent) => !play.now.stack_of(parent).is_empty(),
        _ => when.holds(&|state| Some(play.now.is_active(state))) == Some(true),
    }
}

pub fn is_met(play: &Play, need: &Need) -> bool {
    match *need {
        Need::Room { child, restarts } => {
            let parent = play.tree.parent(child);
            restarts && play.now.is_active(child) || play.now.stack_of(parent).len() < play.plan.stacks[&parent].room
        }
        Need::Saved(ref parents) => parents.iter().any(|&parent| holds(play, When::HasSaved(parent))),
    }
}

/// Fires a member that has matched, unless its scrutinee fails. `spent` is its timer, if that is an `after`.
pub fn fire<'a>(play: &mut Play<'a, '_>, member: &'a Member<'a>, spent: Option<usize>) {
    let mut arm = Ok(0);
    if let Target::Match { scrutinee, .. } = &member.row.target {
        let mut options: Vec<Answer> = (0..member.moves.len()).map(Answer::Number).gather();
        options.extend(gives_errors(member.row, scrutinee).then_some(Answer::Error));
        options.extend(scrutinee.exits.otherwise.then_some(Answer::Return));
        arm = match play.branch(Question::Arm(member.id), &options) {
            Answer::Number(chosen) => Ok(chosen),
            Answer::Return => Err(scrutinee),
            _ => return play.note(Note::Failed(member, scrutinee)),
        };
    }
    if let Some(timer) = spent {
        let (own, state) = (play.now.own(member.source), member.source);
        let is_before = |mark: &&Mark| mark.is_active() || matches!(mark.fact, Fact::Spent(other) if other < timer);
        let place = own.start + play.now.marks[own].iter().take_while(is_before).count();
        play.now.marks.insert(place, Mark { state, fact: Fact::Spent(timer) });
    }
    play.now.progress.has_fired |= play.slice.keeps_events();
    match arm {
        Ok(arm) => {
            play.note(Note::Fired(member, arm));
            make(play, Some(member), &member.moves[arm]);
        }
        Err(scrutinee) => {
            play.note(Note::Returned(member, scrutinee));
            announce(play);
        }
    }
}

/// The start has no member.
pub fn make<'a>(play: &mut Play<'a, '_>, member: Option<&'a Member<'a>>, movement: &'a Move<'a>) {
    let mut courses = &movement.courses[..];
    while courses.len() > 1 && !holds(play, courses[0].when) {
        courses = &courses[1..];
    }
    let (mut steps, mut arrived) = (&courses[0].steps[..], Vec::new());
    if courses[0].position().is_some_and(|position| !play.slice.sees(position)) {
        steps = &[Step::Act];
    }
    while let [step, later @ ..] = steps {
        replay(play, *step, member, movement, &mut arrived);
        steps = later;
    }
    announce(play);
}

/// `transition` hooks raise nothing, but an error in one ends a round of kept events.
fn announce(play: &mut Play) {
    if play.slice.keeps_events() || play.slice.is_detailed {
        run_hooks(play, ROOT, Occasion::Transition);
    }
}

/// `arrived` gets the states that are entered or resumed.
fn replay<'a>(
    play: &mut Play<'a, '_>,
    step: Step,
    member: Option<&'a Member<'a>>,
    movement: &'a Move<'a>,
    arrived: &mut Vec<StateId>,
) {
    let tree = play.tree;
    match step {
        Step::Remember(position) => remember(play, position),
        Step::Exit(position) => visit_in(play, Hook::Exit, position),
        Step::Suspend(position) => visit_in(play, Hook::Suspend, position),
        Step::Discard { entered, keep } => discard(play, entered, keep),
        Step::Act => member.into_iter().for_each(|member| act(play, member, movement)),
        Step::Save(parent) => {
            let child = play.now.range_of(tree, Position::ChildOf(parent));
            let is_counted = play.slice.counted.contains(&parent);
            let frame = if is_counted { Frame::UNKNOWN } else { play.frames.of(&play.now.marks[child.clone()]) };
            replace(play, child, &[Mark { state: parent, fact: Fact::Saved(frame) }]);
        }
        Step::Restore(parent) => restore(play, parent),
        Step::Activate(state) => activate(play, state, &|parent| movement.route.children_entered(tree, parent)),
        Step::Recall(parent, recall) if play.slice.follows[parent.0] => {
            let remembered = play.now.remembered.clone();
            activate(play, parent, &|outer| {
                let child = remembered.iter().find(|&&child| tree.parent(child) == outer);
                let child = child.filter(|_| outer == parent || recall == Recall::Deep);
                child.map_or(Route::default(), |&child| Route::to(child)).children_entered(tree, outer)
            });
        }
        Step::ResetIfDone(parent) if play.slice.follows[parent.0] => {
            if play.is_done(parent) {
                activate(play, parent, &|outer| Route::default().children_entered(tree, outer));
            }
        }
        Step::Enter(state) => *arrived = arrive(play, Hook::Enter, Position::Own(state)),
        Step::Resume(parent) => *arrived = arrive(play, Hook::Resume, Position::ChildOf(parent)),
        Step::RaiseDone if play.slice.has_done_rows => {
            for state in newly_done(tree, &play.plan.schedule, arrived, &movement.route) {
                if !play.slice.trials(state, Occasion::Done(state)).is_empty() && play.is_done(state) {
                    play.now.queue.push(Signal::Done(state));
                }
            }
        }
        // The slice has nothing that these could change.
        Step::Recall(..) | Step::ResetIfDone(_) | Step::RaiseDone => {}
        // A situation has no storage, and `Activate` replaces the marks.
        Step::Clear(_) | Step::Record { .. } | Step::NoteChange(_) | Step::BecomeDone => {}
    }
}

fn replace(play: &mut Play, range: Range<usize>, marks: &[Mark]) {
    let old = &play.now.marks;
    let mut new = Vec::with_capacity(old.len() + marks.len() + 1);
    new.extend_from_slice(&old[..range.start]);
    new.extend_from_slice(marks);
    new.extend_from_slice(&old[range.end..]);
    play.now.marks = new;
}

/// Puts `state` into its position. `children` gives those of each parent that become active with it.
fn activate<'a>(play: &mut Play<'a, '_>, state: StateId, children: &dyn Fn(StateId) -> &'a [StateId]) {
    fn add<'a>(state: StateId, follows: &[bool], children: &dyn Fn(StateId) -> &'a [StateId], marks: &mut Vec<Mark>) {
        marks.push(Mark::active(state));
        if follows[state.0] {
            children(state).iter().for_each(|&child| add(child, follows, children, marks));
        }
    }
    let mut marks = Vec::new();
    add(state, &play.slice.follows, children, &mut marks);
    replace(play, play.now.range_of(play.tree, Position::of(play.tree, state)), &marks);
}

fn arrive(play: &mut Play, hook: Hook, position: Position) -> Vec<StateId> {
    let (tree, arrived) = (play.tree, active_in(&play.now.marks[play.now.range_of(play.tree, position)]));
    play.passage.entered.extend_from_slice(&arrived);
    if let Some(notes) = &mut play.notes {
        notes.extend(arrived.iter().map(|&state| Note::Entered(state)));
    }
    // An active parent's record is written again before it is read, so situations need not differ by it.
    if !play.now.remembered.is_empty() {
        play.now.remembered.retain(|&child| arrived.binary_search(&tree.parent(child)).is_err());
    }
    visit_in(play, hook, position);
    arrived
}

fn remember(play: &mut Play, position: Position) {
    let (plan, tree) = (play.plan, play.tree);
    for parent in active_in(&play.now.marks[play.now.range_of(tree, position)]) {
        if !play.slice.follows[parent.0] || plan.slots.remembering.binary_search(&parent).is_err() {
            continue;
        }
        let oldest = play.now.marks[play.now.stack_of(parent).start];
        let child = match oldest.frame() {
            None => oldest.state,
            Some(Frame::UNKNOWN) => {
                StateId(play.unknown(&plan.stacks[&parent].bottom.iter().map(|child| child.0).gather::<Vec<_>>()))
            }
            Some(frame) => play.frames.marks(frame)[0].state,
        };
        if !tree.is_initial(child) {
            let place = play.now.remembered.partition_point(|&other| other < child);
            play.now.remembered.insert(place, child);
        }
    }
}

fn discard(play: &mut Play, entered: StateId, keep: Keep) {
    let (parent, stack) = (play.tree.parent(entered), play.now.stack_of(play.tree.parent(entered)));
    if stack.is_empty() || play.now.is_active(entered) {
        return;
    }
    let frames: Vec<Frame> = play.now.marks[stack.clone()].iter().filter_map(Mark::frame).gather();
    let kept = match keep {
        Keep::Nothing => 0,
        Keep::Older if frames[0] == Frame::UNKNOWN => {
            let can_lose = play.plan.stacks[&parent].can_lose(entered, keep);
            any_depth(play, entered, if can_lose { 0 } else { frames.len() }..frames.len() + 1)
        }
        Keep::Older => frames.iter().take_while(|&&frame| play.frames.marks(frame)[0].state != entered).count(),
    };
    for &frame in frames[kept..].iter().rev() {
        visit_saved(play, frame);
    }
    replace(play, stack.start + kept..stack.end, &[]);
}

fn restore(play: &mut Play, parent: StateId) {
    let (stack, child) = (play.now.stack_of(parent), play.now.range_of(play.tree, Position::ChildOf(parent)));
    let mut marks = play.now.marks[stack.end - 1].frame().map_or(Vec::new(), |it| play.frames.marks(it).to_vec());
    if marks.is_empty() {
        marks = any_saved(play, play.now.marks[child.start].state, stack.len() - 1);
    }
    replace(play, stack.end - 1..child.end, &marks);
}
