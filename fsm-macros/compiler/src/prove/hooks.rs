//! Runs hooks and acts on a situation, as far as they raise events or fail.

use super::choices::{Answer, Question};
use super::closure::Occasion;
use super::play::{Detail, Note, Play, gives_errors};
use super::situation::{Frame, Mark};
use crate::analyse::Signal;
use crate::lower::{Act, Member, Move, Position, Task, in_visiting_order, tasks};
use crate::model::StateId;
use crate::syntax::Hook;

pub fn visit_in(play: &mut Play, hook: Hook, position: Position) {
    if play.slice.has_hook[hook as usize] {
        let marks = play.now.marks[play.now.range_of(play.tree, position)].to_vec();
        visit(play, hook, &marks);
    }
}

pub fn visit_saved(play: &mut Play, frame: Frame) {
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
                Task::Hooks => {
                    play.detail(Detail::Visiting(hook, state));
                    run_hooks(play, state, Occasion::Hook(hook, state));
                }
                Task::FillData | Task::StartClock | Task::StartTimers => {}
            }
        }
    }
}

pub fn run_hooks(play: &mut Play, state: StateId, occasion: Occasion) {
    for &trial in play.slice.trials(state, occasion) {
        let (member, movement) = (trial.member, &trial.member.moves[0]);
        let has_effect = play.slice.is_detailed || errors_end_a_round(play) || movement.raises().next().is_some();
        if has_effect && !play.is_excepted(member.row) && play.ask(trial, true) == Answer::Yes {
            act(play, member, movement);
        }
    }
}

fn errors_end_a_round(play: &Play) -> bool {
    play.now.progress.round.is_some() && !play.now.progress.has_failed
}

pub fn act<'a>(play: &mut Play<'a, '_>, member: &'a Member<'a>, movement: &'a Move<'a>) {
    for acts in [&movement.own_acts, &movement.row_acts] {
        play.work += acts.len();
        for (index, &act) in acts.iter().enumerate() {
            play.detail(Detail::Acting(member, act));
            match act {
                Act::Run(action) => {
                    let matters = index + 1 < acts.len() || errors_end_a_round(play);
                    if matters
                        && gives_errors(member.row, action)
                        && play.branch(Question::Fails(member.id), &[Answer::No, Answer::Error]) == Answer::Error
                    {
                        play.note(Note::Failed(member, action));
                        break;
                    }
                }
                Act::Raise(raise) => {
                    // In the middle of a move, such a `return` panics.
                    if let Some(payload) = raise.payload.as_ref().filter(|it| it.exits.with_error && movement.stays())
                        && play.branch(Question::Returns(member.id), &[Answer::No, Answer::Return]) == Answer::Return
                    {
                        return play.note(Note::Returned(member, payload));
                    }
                    play.now.queue.push(Signal::Event(raise.event.id));
                }
                Act::Give { .. } | Act::Fail(_) => {}
            }
        }
    }
}
