//! Calls taken apart into moves, so that a search can let timers and deadlines come in any order.

use std::fmt::Write;
use std::time::Duration;

use super::transitions::Transition;
use super::{Id, Interpreter, Visit};
use crate::chart::*;
use crate::tape::Beat;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move {
    /// As in `restart`, which goes on after an error.
    Start,
    Leave,
    Handle(usize),
    ClearDeferred,
    BeginTick,
    /// By its place among the active states' timers.
    Timer(usize),
    /// By its event's place.
    Deadline(usize),
    Round,
    DeadlineInTicks(usize),
    EndTick,
}

/// Where a machine is between two moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Unstarted,
    Rest,
    /// Whether a timer or a deadline has come in this tick.
    Time(bool),
    AfterRound,
}

/// What the caller does, for some moves.
#[derive(Clone, Copy, Debug)]
pub enum Call {
    New,
    Restart,
    Handle(usize),
    ClearDeferred,
    Tick(Duration),
}

impl Move {
    /// The phase after it, and the steps that it adds to a run.
    pub fn follows(self, phase: Phase) -> (Phase, usize) {
        match self {
            Self::Leave => (Phase::Unstarted, 0),
            Self::Start | Self::EndTick => (Phase::Rest, 0),
            Self::Handle(_) | Self::ClearDeferred => (Phase::Rest, 1),
            Self::BeginTick => (Phase::Time(false), 1),
            Self::Timer(_) | Self::Deadline(_) => (Phase::Time(true), usize::from(phase == Phase::Time(true))),
            Self::Round | Self::DeadlineInTicks(_) => (Phase::AfterRound, 0),
        }
    }
}

impl Interpreter<'_> {
    /// A copy, for a chart without data.
    pub fn fork(&self) -> Self {
        let copy = |it: &Visit| {
            let (children, saved, timers) = (it.children.clone(), it.saved.clone(), it.timers.clone());
            Visit { children, saved, timers, token: None, ..*it }
        };
        let (visits, kept) = (self.visits.iter().map(copy).collect(), self.kept.clone());
        let (last_child, ledger) = (self.last_child.clone(), self.ledger.clone());
        Self { visits, kept, last_child, ledger, ..Self::unstarted(self.chart, self.world) }
    }

    pub fn moves(&self, phase: Phase) -> Vec<Move> {
        let deadlines = |in_ticks| {
            let runs = move |&place: &usize| self.kept[place].deadline.as_ref().is_some_and(|it| it.runs(in_ticks));
            (0..self.kept.len()).filter(runs)
        };
        match phase {
            Phase::Unstarted => vec![Move::Start],
            Phase::Rest => {
                let others = [(Move::BeginTick, self.chart.keeps_time()), (Move::ClearDeferred, self.keeps_events())];
                let others = others.into_iter().filter_map(|(other, is_possible)| is_possible.then_some(other));
                (0..self.chart.payloads.len()).map(Move::Handle).chain(others).collect()
            }
            Phase::Time(_) => {
                let timers = self.timers();
                let can_fire = |&place: &usize| !self.is_spent(timers[place].0, timers[place].1) && !self.is_done(0);
                let timers = (0..timers.len()).filter(can_fire).map(Move::Timer);
                timers.chain(deadlines(false).map(Move::Deadline)).chain([Move::Round]).collect()
            }
            Phase::AfterRound => deadlines(true).map(Move::DeadlineInTicks).chain([Move::EndTick]).collect(),
        }
    }

    fn is_spent(&self, visit: Id, index: usize) -> bool {
        let running = &self.visits[visit].timers[index];
        running.left.is_none() && !running.is_pending
    }

    /// Says whether there was an error. Each timer and each deadline in time comes a millisecond after the last.
    pub fn make(&mut self, chosen: Move) -> bool {
        let mut has_failed = false;
        self.trace.extend(match chosen {
            Move::Start => Some("Start".to_owned()),
            Move::Handle(_) => Some("Handle".to_owned()),
            Move::ClearDeferred => Some("ClearDeferred".to_owned()),
            Move::BeginTick => Some("Tick".to_owned()),
            Move::Timer(_) => Some("timer".to_owned()),
            Move::Deadline(_) => Some("deadline".to_owned()),
            Move::Leave | Move::Round | Move::DeadlineInTicks(_) | Move::EndTick => None,
        });
        if matches!(chosen, Move::Timer(_) | Move::Deadline(_)) {
            self.advance(Duration::from_millis(1));
        }
        match chosen {
            Move::Start => self.enter_first_states(None, Transition::default()),
            Move::Leave => self.leave_all(),
            Move::Handle(event) => has_failed = self.handle(event, 0).is_err(),
            Move::ClearDeferred => self.drop_kept(),
            Move::BeginTick if self.is_done(0) => {}
            Move::BeginTick => {
                self.count_tick_for_deadlines();
                self.update(Duration::ZERO);
            }
            Move::Timer(place) => self.bring_due(self.timers()[place]),
            Move::Deadline(place) | Move::DeadlineInTicks(place) => {
                let left = self.kept[place].deadline.as_ref().unwrap().left;
                self.world.tape.borrow_mut().as_mut().unwrap().cut_short(left);
                self.expire(place, "defer for: expires in time");
            }
            Move::Round => _ = self.round(),
            Move::EndTick => self.try_tick_rows(Duration::ZERO),
        }
        has_failed || !std::mem::take(&mut self.errors).is_empty()
    }

    fn bring_due(&mut self, (visit, index): (Id, usize)) {
        let Visit { state, elapsed, ref timers, .. } = self.visits[visit];
        let (timer, arrivals) = (timers[index].timer, self.world.arrivals.borrow().len());
        if let Some(tape) = &mut *self.world.tape.borrow_mut() {
            match timers[index].left {
                _ if timer.repeats => tape.beats.push(Beat { timer: timer.length, state, elapsed, arrivals }),
                Some(left) => tape.cut_short(left),
                None => {}
            }
        }
        self.try_timer(visit, index);
    }

    /// All that has a say in what can follow, as text.
    pub fn situation(&self) -> String {
        let mut text = String::new();
        self.describe(0, &mut text);
        let jumps = self.chart.rows.iter().flat_map(|row| &row.arms);
        let named =
            jumps.flat_map(|(jump, _)| if let Jump::Go(to) | Jump::Push(to) = jump { to.all() } else { vec![] });
        let recalled = Vec::from_iter(named.filter(|named| named.recall.is_some()).map(|named| named.state));
        for (&parent, &child) in &self.last_child {
            if !self.chart.is_region(child) && recalled.iter().any(|&outer| self.chart.contains(outer, parent)) {
                write!(text, " h{child}").unwrap();
            }
        }
        for kept in &self.kept {
            let deadline = kept.deadline.as_ref().map(|it| (it.in_ticks, it.stands_still));
            write!(text, " E{} {:?} {deadline:?}", kept.message.event, kept.closed).unwrap();
        }
        text
    }

    fn describe(&self, id: Id, text: &mut String) {
        let visit = &self.visits[id];
        write!(text, "({}", visit.state).unwrap();
        text.extend((0..visit.timers.len()).map(|index| if self.is_spent(id, index) { '-' } else { '+' }));
        visit.saved.iter().for_each(|&saved| self.describe(saved, text));
        text.push(':');
        visit.children.iter().for_each(|&child| self.describe(child, text));
        text.push(')');
    }
}
