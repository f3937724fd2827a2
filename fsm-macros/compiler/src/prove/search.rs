//! The search for rows, on a situation. It claims the same lanes as the generated one.

use std::ops::Range;

use super::choices::{Answer, Question};
use super::closure::Occasion;
use super::moves::{fire, holds, is_met};
use super::play::{Detail, Play};
use super::slice::Trial;
use crate::analyse::keeping::{innermost_region, is_closed_by_keeping};
use crate::analyse::together::{claims, overlap};
use crate::lower::{Member, Response, response};
use crate::model::StateId;

#[derive(Default)]
pub struct Found<'a> {
    pub firing: Vec<&'a Member<'a>>,
    pub deferring: Vec<&'a Member<'a>>,
    /// Whether an error in an attempt has ended the search.
    pub has_failed: bool,
}

/// The regions whose rows are skipped.
#[derive(Clone, Copy)]
pub enum Closed<'s> {
    These(&'s [StateId]),
    /// Any that a kept event could have been closed to.
    Any,
}

/// For an event or for `tick`. It fires nothing.
pub fn search<'a>(play: &mut Play<'a, '_>, occasion: Occasion, closed: Closed) -> Found<'a> {
    let (plan, candidates, mut found) = (play.plan, candidates(play, occasion), Found::default());
    let (mut matched, mut left): (Vec<Range<usize>>, Vec<Range<usize>>) = (Vec::new(), Vec::new());
    for (index, &trial) in candidates.iter().enumerate() {
        let (member, lanes) = (trial.member, plan.slots.lanes.of(trial.member.source));
        let has_row_fired = found.firing.last().is_some_and(|last| last.row.index == member.row.index);
        if has_row_fired
            || meets(&matched, &lanes)
            || !applies(play, member)
            || is_closed(play, member, closed, occasion)
        {
            continue;
        }
        // What it leaves matters only beside another match.
        let is_alone = matched.is_empty() && index + 1 == candidates.len() || !play.tree.has_regions;
        let leaves = if is_alone { 0..0 } else { claimed(play, member) };
        let would_fire = !meets(&left, &lanes) && !meets(&left, &leaves);
        match (play.ask(trial, would_fire), response(member.row)) {
            (Answer::Error, _) => return Found { has_failed: true, ..found },
            (Answer::Yes, Response::Fire) if would_fire => {
                found.firing.push(member);
                left.push(leaves);
            }
            (Answer::Yes, Response::Defer) => found.deferring.push(member),
            (Answer::Yes, Response::Reject) => play.detail(Detail::Rejecting(member)),
            (Answer::Yes, Response::Fire) => {}
            _ => continue,
        }
        matched.push(lanes);
    }
    found
}

/// Gives a timer or a `done` of `state` its turn.
pub fn give_turn(play: &mut Play, state: StateId, occasion: Occasion) {
    let spent = match occasion {
        Occasion::Timer(timer) if !play.plan.schedule.timers[timer].timer.repeats => Some(timer),
        _ => None,
    };
    for &trial in play.slice.trials(state, occasion) {
        match if applies(play, trial.member) { play.ask(trial, true) } else { Answer::No } {
            Answer::No => {}
            Answer::Yes => return fire(play, trial.member, spent),
            _ => return,
        }
    }
}

/// The members whose source is active, in table order.
fn candidates<'a>(play: &mut Play<'a, '_>, occasion: Occasion) -> Vec<Trial<'a>> {
    let (mut candidates, mut marks): (Vec<Trial>, _) = (Vec::new(), &play.now.marks[..]);
    while let [mark, rest @ ..] = marks {
        if mark.is_active() && !play.slice.trials[mark.state.0].is_empty() {
            for &trial in play.slice.trials(mark.state, occasion) {
                let mut place = candidates.len();
                while place > 0 && candidates[place - 1].member.id.0 > trial.member.id.0 {
                    place -= 1;
                }
                play.work += 4 + candidates.len() / 4;
                candidates.insert(place, trial);
            }
        }
        marks = rest;
    }
    candidates
}

fn applies(play: &mut Play, member: &Member) -> bool {
    !play.is_excepted(member.row) && member.moves[0].need.as_ref().is_none_or(|need| is_met(play, need))
}

fn claimed(play: &Play, member: &Member) -> Range<usize> {
    claims(play.plan, member).into_iter().find(|&(when, _)| holds(play, when)).map_or(0..0, |(_, lanes)| lanes)
}

fn meets(ranges: &[Range<usize>], lanes: &Range<usize>) -> bool {
    !ranges.is_empty() && ranges.iter().any(|range| overlap(range, lanes))
}

fn is_closed(play: &mut Play, member: &Member, closed: Closed, occasion: Occasion) -> bool {
    match (closed, occasion) {
        (Closed::These([]), _) => false,
        (Closed::These(regions), _) => {
            innermost_region(play.tree, member.source).is_some_and(|it| regions.contains(&it))
        }
        (Closed::Any, Occasion::Event(event)) => {
            let Some(region) = innermost_region(play.tree, member.source) else { return false };
            let (tree, members) = (play.tree, &play.plan.schedule.on_event[event.0]);
            let can_close = |other: &&Member| {
                other.row.attempt_can_fail()
                    || response(other.row) == Response::Defer && is_closed_by_keeping(tree, other.source, region)
            };
            play.work += members.len();
            members.iter().any(can_close) && play.branch(Question::IsOpen, &[Answer::Yes, Answer::No]) == Answer::No
        }
        (Closed::Any, _) => false,
    }
}
