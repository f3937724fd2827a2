//! Plays the phases of a call, with the queue and the rounds that follow them.

use super::choices::{Answer, Question};
use super::closure::Occasion;
use super::events::{expire, offer, offer_unlisted, submit};
use super::hooks::visit_in;
use super::moves::{fire, make};
use super::play::{Detail, Note, Play};
use super::search::{Closed, give_turn, search};
use super::situation::{Fact, Kept, Progress};
use crate::analyse::{Signal, keeping};
use crate::lean::Lean;
use crate::lower::{HANDLE, Phase, Position, TICK};
use crate::model::{EventId, ROOT};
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
        // `settle` takes this phase before it can come here.
        Phase::Round => {}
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

/// The events that can change anything. The first one stands for all that cannot.
fn events_to_try(play: &Play) -> Vec<Answer> {
    if play.slice.keeps_events() || play.slice.is_detailed {
        return play.plan.model.event_ids().map(Answer::Event).gather();
    }
    let mut options = vec![Answer::Event(EventId(0))];
    for state in play.now.active() {
        for (occasion, _) in &play.slice.trials[state.0] {
            let Occasion::Event(event) = *occasion else { break };
            if let Err(place) = options.binary_search(&Answer::Event(event)) {
                options.insert(place, Answer::Event(event));
            }
        }
    }
    options
}

fn receive(play: &mut Play) {
    let options = events_to_try(play);
    play.work += options.len();
    let chosen @ Answer::Event(event) = play.chooser.choose(Question::Event, &options) else { return };
    play.note(Note::Began(chosen));
    let is_held_up = std::mem::take(&mut play.now.progress.has_failed);
    if !is_held_up || play.now.kept.iter().all(|kept| kept.event != event) {
        submit(play, event, true);
    } else if play.now.kept.len() < keeping::room(play.plan.model) {
        play.detail(Detail::HeldUp(event));
        play.now.kept.push(Kept { event, closed: Vec::new(), deadline: None });
    } else {
        play.note(Note::NoRoom(event));
    }
}

/// The timers and deadlines that can come next, after the answer that none does.
pub fn moments(play: &Play) -> Vec<Answer> {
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
    options
}

/// Timers and deadlines come in any order, or not at all.
fn pass_time(play: &mut Play) {
    let (plan, options) = (play.plan, moments(play));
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
