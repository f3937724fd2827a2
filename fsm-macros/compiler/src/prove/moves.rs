//! Replays the steps of a move on a situation.

use std::ops::Range;

use super::choices::{Answer, Question};
use super::play::{Note, Play};
use super::situation::{Fact, Frame, Mark, active_in};
use super::slice::Occasion;
use crate::analyse::{Plan, Signal, newly_done};
use crate::lean::Lean;
use crate::lower::{Act, Keep, Member, Move, Need, Position, Route, Step, Task, When, in_visiting_order, tasks};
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
    let mut arm = 0;
    if let Target::Match { scrutinee, .. } = &member.row.target {
        let mut options: Vec<Answer> = (0..member.moves.len()).map(Answer::Number).gather();
        options.extend(member.row.scrutinee_can_fail().then_some(Answer::Error));
        let Answer::Number(chosen) = play.branch(Question::Arm(member.id), &options) else {
            return play.note(Note::Failed(member, scrutinee));
        };
        arm = chosen;
    }
    if let Some(timer) = spent {
        let (own, state) = (play.now.own(member.source), member.source);
        let is_before = |mark: &&Mark| mark.is_active() || matches!(mark.fact, Fact::Spent(other) if other < timer);
        let place = own.start + play.now.marks[own].iter().take_while(is_before).count();
        play.now.marks.insert(place, Mark { state, fact: Fact::Spent(timer) });
    }
    play.note(Note::Fired(member, arm));
    play.now.progress.has_fired |= play.slice.keeps_events();
    make(play, Some(member), &member.moves[arm]);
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
    if play.slice.keeps_events() {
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
        let (plan, top) = (play.plan, play.now.marks[child.start].state);
        let is_beneath = |state| plan.stacks[&parent].beneath.get(&top).is_some_and(|saved| saved.contains(&state));
        let saved = any_child(play, parent, &|child| is_beneath(child) && can_lie_at(plan, child, stack.len() - 1));
        make_up(play, saved, &is_beneath, &mut marks);
    }
    replace(play, stack.end - 1..child.end, &marks);
}

/// Whether `child` can be active while its parent has `depth` saved states.
fn can_lie_at(plan: &Plan, child: StateId, depth: usize) -> bool {
    let stack = &plan.stacks[&plan.tree.parent(child)];
    if depth == 0 { stack.bottom.contains(&child) } else { stack.beneath.get(&child).is_some_and(|it| !it.is_empty()) }
}

/// If none fits, no machine is in this situation, and any answer will do.
fn any_depth(play: &mut Play, child: StateId, depths: Range<usize>) -> usize {
    let options: Vec<usize> = depths.clone().filter(|&depth| can_lie_at(play.plan, child, depth)).gather();
    if options.is_empty() { depths.start } else { play.unknown(&options) }
}

fn any_child(play: &mut Play, parent: StateId, fits: &dyn Fn(StateId) -> bool) -> StateId {
    let children = &play.tree[parent].children;
    let options: Vec<usize> = children.iter().filter(|&&child| fits(child)).map(|child| child.0).gather();
    if options.is_empty() { children[0] } else { StateId(play.unknown(&options)) }
}

/// Adds any marks that a saved `state` can have had, where its stack is only counted.
fn make_up(play: &mut Play, state: StateId, is_savable: &dyn Fn(StateId) -> bool, marks: &mut Vec<Mark>) {
    let (plan, slice) = (play.plan, play.slice);
    marks.push(Mark::active(state));
    for &timer in &plan.slots.timers_of[state.0] {
        let is_spendable = !plan.schedule.timers[timer].timer.repeats;
        if is_spendable && !slice.trials(state, Occasion::Timer(timer)).is_empty() && can_outlast(plan, timer) {
            marks.extend((play.unknown(&[0, 1]) == 1).then_some(Mark { state, fact: Fact::Spent(timer) }));
        }
    }
    if !slice.follows[state.0] {
        return;
    }
    if plan.tree[state].is_parallel {
        return plan.tree[state].children.iter().for_each(|&region| make_up(play, region, is_savable, marks));
    }
    let child = any_child(play, state, is_savable);
    let depth = plan.stacks.get(&state).map_or(0, |stack| any_depth(play, child, 0..stack.room + 1));
    marks.extend(std::iter::repeat_n(Mark { state, fact: Fact::Saved(Frame::UNKNOWN) }, depth));
    make_up(play, child, is_savable, marks);
}

/// Whether the timer's state can outlast its firing.
fn can_outlast(plan: &Plan, timer: usize) -> bool {
    let timer = &plan.schedule.timers[timer];
    timer.members.iter().concat_map(|member| &member.moves).any(|it| it.left_for_good(plan.tree, timer.state).is_none())
}

pub fn visit_in(play: &mut Play, hook: Hook, position: Position) {
    if play.slice.has_hook[hook as usize] {
        let marks = play.now.marks[play.now.range_of(play.tree, position)].to_vec();
        visit(play, hook, &marks);
    }
}

fn visit_saved(play: &mut Play, frame: Frame) {
    if play.slice.has_hook[Hook::Exit as usize] {
        let marks = play.frames.marks(frame).to_vec();
        visit(play, Hook::Exit, &marks);
    }
}

/// `marks` are those of some siblings, and of the states inside them.
fn visit(play: &mut Play, hook: Hook, mut marks: &[Mark]) {
    let mut siblings = Vec::new();
    while let [first, ..] = marks {
        let end = play.tree[first.state].end;
        let (subtree, rest) = marks.split_at(marks.partition_point(|mark| mark.state < end));
        siblings.push(subtree);
        marks = rest;
    }
    for subtree in in_visiting_order(hook, siblings) {
        let state = subtree[0].state;
        let (own, inside) = subtree.split_at(subtree.partition_point(|mark| mark.state == state));
        play.work += 8;
        for task in tasks(hook) {
            match task {
                Task::VisitChildren => visit(play, hook, inside),
                Task::DiscardSaved => own.iter().rev().filter_map(Mark::frame).for_each(|it| visit_saved(play, it)),
                Task::Hooks => run_hooks(play, state, Occasion::Hook(hook, state)),
                Task::FillData | Task::StartClock | Task::StartTimers => {}
            }
        }
    }
}

fn run_hooks(play: &mut Play, state: StateId, occasion: Occasion) {
    for &trial in play.slice.trials(state, occasion) {
        let (member, movement) = (trial.member, &trial.member.moves[0]);
        let has_effect = errors_end_a_round(play) || movement.raises().next().is_some();
        if has_effect && !play.is_excepted(member.row) && play.ask(trial, true) == Answer::Yes {
            act(play, member, movement);
        }
    }
}

fn errors_end_a_round(play: &Play) -> bool {
    play.now.progress.round.is_some() && !play.now.progress.has_failed
}

fn act<'a>(play: &mut Play<'a, '_>, member: &'a Member<'a>, movement: &'a Move<'a>) {
    for acts in [&movement.own_acts, &movement.row_acts] {
        play.work += acts.len();
        for (index, &act) in acts.iter().enumerate() {
            match act {
                Act::Run(action) => {
                    let matters = index + 1 < acts.len() || errors_end_a_round(play);
                    if matters
                        && member.row.can_fail_in(action)
                        && play.branch(Question::Fails(member.id), &[Answer::No, Answer::Error]) == Answer::Error
                    {
                        play.note(Note::Failed(member, action));
                        break;
                    }
                }
                Act::Raise(raise) => play.now.queue.push(Signal::Event(raise.event.id)),
                Act::Give { .. } | Act::Fail(_) => {}
            }
        }
    }
}
