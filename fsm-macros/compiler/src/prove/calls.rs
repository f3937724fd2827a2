//! Plays the phases of a call, with the queue and the rounds that follow them.

use super::choices::{Answer, Question};
use super::moves::{fire, make, visit_in};
use super::play::{Note, Play};
use super::search::{Closed, Found, give_turn, search};
use super::situation::{Deadline, Fact, Kept, Progress};
use super::slice::Occasion;
use crate::analyse::Signal;
use crate::analyse::keeping::{self, is_closed_by_firing, is_closed_by_keeping};
use crate::lean::Lean;
use crate::lower::{HANDLE, Member, Phase, Position, TICK};
use crate::model::{EventId, ROOT, StateId};
use crate::syntax::Hook;

/// Plays on to the end of the call, or to a point that other runs may well share.
pub fn play_on(play: &mut Play) {
    loop {
        step(play);
        let (now, progress) = (&play.now, &play.now.progress);
        let is_junction = match progress.phases {
            _ if !now.is_settled() => {
                progress.round.is_some() && now.queue.is_empty() && !play.passage.entered.is_empty()
            }
            [] => true,
            [Phase::Event] => !now.kept.is_empty(),
            _ => progress.has_time_passed,
        };
        if is_junction || play.has_branched {
            return;
        }
    }
}

/// Tries one list of rows at most.
pub fn step(play: &mut Play) {
    play.work += 12 + play.now.marks.len();
    if play.now.is_unstarted() {
        play.note(Note::Began(Answer::Start));
        make(play, None, &play.plan.lowered.start);
    } else if !play.now.queue.is_empty() {
        match play.now.queue.remove(0) {
            Signal::Event(event) => {
                play.note(Note::Raised(event));
                submit(play, event, false);
            }
            Signal::Done(state) if play.is_done(state) => give_turn(play, state, Occasion::Done(state)),
            Signal::Done(_) => {}
        }
    } else if let Some(place) = play.now.progress.round {
        offer(play, place);
    } else if let [phase, ..] = play.now.progress.phases {
        play_phase(play, *phase);
    } else {
        begin_call(play);
    }
    settle(play);
}

/// Skips what has nothing to do, so that situations do not differ by that.
fn settle(play: &mut Play) {
    let is_finished = is_finished(play);
    let now = &mut play.now;
    if is_finished {
        (now.queue, now.kept, now.progress) = Default::default();
    }
    let progress = &mut now.progress;
    if progress.round.is_some() {
        progress.has_fired = false;
    }
    while now.queue.is_empty() {
        let starts_round = match (progress.round, progress.phases) {
            (Some(place), _) if place < now.kept.len() && !progress.has_failed => return,
            (Some(_), phases) => {
                (progress.round, progress.has_failed) = (None, progress.has_failed && matches!(phases, [Phase::Event]));
                false
            }
            (None, _) if progress.has_fired => std::mem::take(&mut progress.has_fired),
            (None, [Phase::Round, later @ ..]) => {
                progress.phases = later;
                true
            }
            (None, [Phase::Expiry, later @ ..]) if now.kept.is_empty() => {
                progress.phases = later;
                false
            }
            (None, _) => return,
        };
        if starts_round && !now.kept.is_empty() {
            progress.round = Some(0);
        }
    }
}

pub fn is_finished(play: &Play) -> bool {
    play.now.marks.last().is_some_and(|mark| play.tree.finishes_machine(mark.state))
}

/// The calls that can change anything.
pub fn calls(play: &Play) -> Vec<Answer> {
    let mut options = Vec::new();
    if is_finished(play) {
        return options;
    }
    if !play.plan.model.events.is_empty() {
        options.push(Answer::Handle);
    }
    if play.slice.has_time {
        options.push(Answer::Tick);
    }
    if !play.now.kept.is_empty() {
        options.push(Answer::ClearDeferred);
    }
    add_offers(play, &mut options);
    options
}

fn add_offers(play: &Play, options: &mut Vec<Answer>) {
    if !play.slice.keepable.is_empty() && !play.slice.keeps_events() {
        options.extend(play.slice.keepable.iter().map(|&event| Answer::Offer(event)));
    }
}

fn begin_call(play: &mut Play) {
    let call = play.chooser.choose(Question::Call, &calls(play));
    play.passage.steps += 1;
    play.note(Note::Began(call));
    match call {
        Answer::Handle => play.now.progress.phases = &HANDLE,
        Answer::Tick => play.now.progress.phases = &TICK,
        Answer::Offer(event) => offer_unlisted(play, event),
        _ => {
            play.passage.detours += 4;
            play.now.kept.clear();
        }
    }
}

fn play_phase(play: &mut Play, phase: Phase) {
    if !matches!(phase, Phase::Timers) {
        play.now.progress.phases = &play.now.progress.phases[1..];
    }
    match phase {
        Phase::Round => play.now.progress.round = Some(0),
        Phase::Event => receive(play),
        Phase::Update => visit_in(play, Hook::Update, Position::ChildOf(ROOT)),
        Phase::Timers => pass_time(play),
        Phase::Expiry => {
            for place in (0..play.now.kept.len()).rev() {
                let can_fall = play.now.kept[place].deadline.is_some_and(|it| it.in_ticks && !it.stands_still);
                if can_fall && play.branch(Question::Expires(place), &[Answer::No, Answer::Yes]) == Answer::Yes {
                    expire(play, place);
                }
            }
        }
        Phase::TickRows => {
            for member in search(play, Occasion::Tick, Closed::These(&[])).firing {
                fire(play, member, None);
            }
        }
    }
}

fn receive(play: &mut Play) {
    // Any other event changes nothing, but for the round before it.
    let mut options = vec![Answer::Event(EventId(0))];
    for state in play.now.active() {
        for (occasion, _) in &play.slice.trials[state.0] {
            let Occasion::Event(event) = *occasion else { break };
            if let Err(place) = options.binary_search(&Answer::Event(event)) {
                options.insert(place, Answer::Event(event));
            }
        }
    }
    if play.slice.keeps_events() {
        options = play.plan.model.event_ids().map(Answer::Event).gather();
    }
    play.work += options.len();
    let chosen @ Answer::Event(event) = play.chooser.choose(Question::Event, &options) else { return };
    play.note(Note::Began(chosen));
    let is_held_up = std::mem::take(&mut play.now.progress.has_failed);
    if !is_held_up || play.now.kept.iter().all(|kept| kept.event != event) {
        submit(play, event, true);
    } else if play.now.kept.len() < keeping::room(play.plan.model) {
        play.now.kept.push(Kept { event, closed: Vec::new(), deadline: None });
    }
}

/// Timers and deadlines come in any order, or not at all.
fn pass_time(play: &mut Play) {
    let (plan, mut options) = (play.plan, vec![Answer::No]);
    for state in play.now.active() {
        for &timer in &plan.slots.timers_of[state.0] {
            let is_spent = play.now.marks[play.now.own(state)].iter().any(|mark| mark.fact == Fact::Spent(timer));
            if !is_spent && !play.slice.trials(state, Occasion::Timer(timer)).is_empty() {
                options.push(Answer::Timer(timer));
            }
        }
    }
    for (place, kept) in play.now.kept.iter().enumerate() {
        options.extend(kept.deadline.filter(|it| !it.in_ticks && !it.stands_still).map(|_| Answer::Expiry(place)));
    }
    add_offers(play, &mut options);
    play.work += 2 * options.len();
    let (moment, progress) = (play.chooser.choose(Question::Moment, &options), play.now.progress);
    if matches!(moment, Answer::No) {
        play.now.progress = Progress { phases: &progress.phases[1..], has_time_passed: false, ..progress };
        return;
    }
    play.passage.steps += usize::from(progress.has_time_passed);
    play.now.progress.has_time_passed = true;
    play.note(Note::Began(moment));
    match moment {
        Answer::Timer(timer) => give_turn(play, plan.schedule.timers[timer].state, Occasion::Timer(timer)),
        Answer::Expiry(place) => expire(play, place),
        Answer::Offer(event) => offer_unlisted(play, event),
        _ => {}
    }
}

fn expire(play: &mut Play, place: usize) {
    let expired = play.now.kept.remove(place);
    play.note(Note::Expired(expired.event));
}

/// Handles a new event, which is the caller's or was raised.
fn submit(play: &mut Play, event: EventId, is_from_caller: bool) {
    let (model, Found { firing, mut deferring, .. }) =
        (play.plan.model, search(play, Occasion::Event(event), Closed::These(&[])));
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
        replaced.into_iter().for_each(|place| _ = play.now.kept.remove(place));
        play.note(Note::Kept(keeper));
        play.passage.detours += 1;
        play.now.kept.push(Kept { event, closed: Vec::new(), deadline: None });
        defer(play, play.now.kept.len() - 1, &deferring);
    }
}

fn offer(play: &mut Play, place: usize) {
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
    }
    play.now.progress.round = Some(if found.firing.is_empty() { place + usize::from(stays) } else { 0 });
    for member in found.firing {
        fire(play, member, None);
    }
}

/// For a rough slice, in which `event` may have been kept on any terms.
fn offer_unlisted(play: &mut Play, event: EventId) {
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
