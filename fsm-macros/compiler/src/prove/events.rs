//! Gives one event to the rows, and keeps it if they say so.

use super::closure::Occasion;
use super::moves::fire;
use super::play::{Detail, Note, Play};
use super::search::{Closed, Found, search};
use super::situation::{Deadline, Kept};
use crate::analyse::keeping::{self, is_closed_by_firing, is_closed_by_keeping};
use crate::lean::Lean;
use crate::lower::Member;
use crate::model::{EventId, StateId};

pub fn expire(play: &mut Play, place: usize) {
    let expired = play.now.kept.remove(place);
    play.note(Note::Expired(expired.event));
}

/// Handles a new event, which is the caller's or was raised.
pub fn submit(play: &mut Play, event: EventId, is_from_caller: bool) {
    let (model, Found { firing, mut deferring, has_failed }) =
        (play.plan.model, search(play, Occasion::Event(event), Closed::These(&[])));
    if firing.is_empty() && deferring.is_empty() && !has_failed {
        play.detail(Detail::Untaken(event));
    }
    if !deferring.is_empty() && !play.slice.keeps_events() {
        play.passage.is_assumed = true;
        deferring.clear();
    }
    let mut replaced = None;
    if !deferring.is_empty() {
        let can_replace = keeping::can_replace(model, event) && deferring.iter().any(|it| it.row.deadline().is_some());
        replaced = play.now.kept.iter().rposition(|kept| kept.event == event).filter(|_| can_replace);
        if replaced.is_none() && play.now.kept.len() == keeping::room(model) {
            play.note(Note::NoRoom(event));
            if is_from_caller {
                return;
            }
            deferring.clear();
        }
    }
    for member in firing {
        fire(play, member, None);
    }
    if let Some(&keeper) = deferring.first() {
        play.note(Note::Kept(keeper));
        if let Some(place) = replaced {
            play.now.kept.remove(place);
            play.detail(Detail::Replacing(event));
        }
        play.passage.detours += 1;
        play.now.kept.push(Kept { event, closed: Vec::new(), deadline: None });
        defer(play, play.now.kept.len() - 1, &deferring);
    }
}

pub fn offer(play: &mut Play, place: usize) {
    let Kept { event, closed, .. } = play.now.kept[place].clone();
    play.note(Note::Offered(event));
    let (tree, found) = (play.tree, search(play, Occasion::Event(event), Closed::These(&closed)));
    let stays = found.has_failed || !found.deferring.is_empty();
    if found.has_failed {
        close(play, place, &|region| found.firing.iter().any(|it| is_closed_by_firing(tree, it.source, region)));
    } else if stays {
        defer(play, place, &found.deferring);
    } else {
        play.now.kept.remove(place);
        if found.firing.is_empty() {
            play.detail(Detail::Dropped(event));
        }
    }
    play.now.progress.round = Some(if found.firing.is_empty() { place + usize::from(stays) } else { 0 });
    for member in found.firing {
        fire(play, member, None);
    }
}

/// For a rough slice, in which `event` may have been kept on any terms.
pub fn offer_unlisted(play: &mut Play, event: EventId) {
    play.passage.is_assumed = true;
    for member in search(play, Occasion::Event(event), Closed::Any).firing {
        fire(play, member, None);
    }
}

fn defer(play: &mut Play, place: usize, deferring: &[&Member]) {
    let tree = play.tree;
    close(play, place, &|region| deferring.iter().all(|it| is_closed_by_keeping(tree, it.source, region)));
    let first = deferring.iter().find_map(|member| member.row.deadline()).map(|it| it.delay.counts_ticks());
    let stands_still = deferring.iter().any(|member| member.row.deadline().is_none());
    let deadline = &mut play.now.kept[place].deadline;
    *deadline = deadline.map(|it| it.in_ticks).or(first).map(|in_ticks| Deadline { in_ticks, stands_still });
}

fn close(play: &mut Play, place: usize, is_closed: &dyn Fn(StateId) -> bool) {
    if play.tree.has_regions {
        let closed = &mut play.now.kept[place].closed;
        play.work += play.tree.states.len();
        *closed = keeping::regions(play.plan).into_iter().filter(|it| closed.contains(it) || is_closed(*it)).gather();
    }
}
