//! What can be on a stack that a rough slice only counts.

use std::ops::Range;

use super::closure::Occasion;
use super::play::Play;
use super::situation::{Fact, Frame, Mark};
use crate::analyse::Plan;
use crate::lean::Lean;
use crate::model::StateId;

/// The marks of any state that can be saved beneath `top`, with `depth` more beneath that.
pub fn any_saved(play: &mut Play, top: StateId, depth: usize) -> Vec<Mark> {
    let (plan, parent, mut marks) = (play.plan, play.tree.parent(top), Vec::new());
    let is_beneath = |state| plan.stacks[&parent].beneath.get(&top).is_some_and(|saved| saved.contains(&state));
    let saved = any_child(play, parent, &|child| is_beneath(child) && can_lie_at(plan, child, depth));
    make_up(play, saved, &is_beneath, &mut marks);
    marks
}

/// Whether `child` can be active while its parent has `depth` saved states.
fn can_lie_at(plan: &Plan, child: StateId, depth: usize) -> bool {
    let stack = &plan.stacks[&plan.tree.parent(child)];
    if depth == 0 { stack.bottom.contains(&child) } else { stack.beneath.get(&child).is_some_and(|it| !it.is_empty()) }
}

/// If none fits, no machine is in this situation, and any answer will do.
pub fn any_depth(play: &mut Play, child: StateId, depths: Range<usize>) -> usize {
    let options: Vec<usize> = depths.clone().filter(|&depth| can_lie_at(play.plan, child, depth)).gather();
    if options.is_empty() { depths.start } else { play.unknown(&options) }
}

fn any_child(play: &mut Play, parent: StateId, fits: &dyn Fn(StateId) -> bool) -> StateId {
    let children = &play.tree[parent].children;
    let options: Vec<usize> = children.iter().filter(|&&child| fits(child)).map(|child| child.0).gather();
    if options.is_empty() { children[0] } else { StateId(play.unknown(&options)) }
}

/// Adds any marks that a saved `state` can have had.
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
