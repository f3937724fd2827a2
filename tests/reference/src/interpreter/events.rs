//! What becomes of an event that is sent or raised.

use super::code::Bindings;
use super::search::{Found, Offer};
use super::{Interpreter, Message, Signal};

/// The error is the name of the reason.
pub type Verdict = Result<(), &'static str>;

/// How the caller's last event was received.
#[derive(Default)]
pub struct Reception {
    /// Whether the round before it changed anything.
    pub has_round_acted: bool,
    /// The sources of the rows that took or kept it.
    pub takers: Vec<usize>,
}

impl Offer<'_> {
    pub(super) fn of(message: Message) -> Self {
        Self { bindings: Bindings { message: Some(message), ..Bindings::default() }, ..Self::default() }
    }
}

impl Interpreter<'_> {
    pub(super) fn message(&mut self, event: usize, payload: u32) -> Message {
        let parcel = (self.chart.has_parcels && self.chart.payloads[event]).then(|| self.world.parcel().id);
        Message { number: self.ledger.open(), event, payload, parcel }
    }

    /// Enters the end of an event in the ledger and the tally.
    pub(super) fn settle(&mut self, message: Message, fate: &'static str) {
        self.ledger.close(message.number, fate);
        self.count(fate);
    }

    /// Does `step`, and handles what it has raised. If a row has fired by then, the kept events get a round.
    pub(super) fn follow_up<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        let firings = self.firings;
        let result = step(self);
        self.drain();
        if self.firings > firings {
            self.round();
        }
        result
    }

    pub(super) fn drain(&mut self) {
        while let Some(signal) = self.queue.pop_front() {
            match signal {
                Signal::Event(message) => self.handle_raised(message),
                Signal::Done(state) => self.try_done(state),
            }
        }
    }

    pub fn can(&mut self, event: usize, payload: u32) -> bool {
        let parcel = self.chart.has_parcels.then_some(0);
        let message = Message { number: 0, event, payload, parcel };
        let found = self.search_unless_finished(Offer { skips_attempts: true, ..Offer::of(message) });
        if found.deferring.is_empty() { !found.firing.is_empty() } else { self.has_room(message, &found.deferring) }
    }

    /// Handles the caller's event.
    pub(super) fn receive(&mut self, message: Message) -> Verdict {
        let errors = self.errors.len();
        self.reception = Reception { has_round_acted: self.round(), takers: Vec::new() };
        let has_round_failed = self.errors.len() > errors;
        let verdict = if has_round_failed && self.kept.iter().any(|kept| kept.message.event == message.event) {
            self.count("defer: kept behind one of its name");
            self.has_room(message, &[]).then(|| self.keep(message, &[])).ok_or("QueueFull")
        } else {
            self.follow_up(|interpreter| interpreter.dispatch(message, has_round_failed))
        };
        if let Err(reason) = verdict {
            self.count_if(reason == "Reject", "reject: rejects");
            self.count_if(reason == "QueueFull", "defer: no room for the caller's event");
            self.settle(message, "event: rejected");
        }
        verdict
    }

    fn dispatch(&mut self, message: Message, may_overtake: bool) -> Verdict {
        let found = self.search_unless_finished(Offer::of(message));
        if !found.deferring.is_empty() && !self.has_room(message, &found.deferring) {
            return Err("QueueFull");
        }
        if found.firing.is_empty() && found.deferring.is_empty() {
            if found.rejecting.is_empty() || found.has_failed {
                return Err(found.reason.unwrap_or("NoRow"));
            }
            self.refuse(&found.rejecting);
            return Err("Reject");
        }
        if !may_overtake {
            self.assert_overtakes_none(self.kept.len());
        }
        let takers = found.firing.iter().chain(&found.deferring);
        self.reception.takers = takers.map(|row| self.visits[row.source].state).collect();
        self.deliver(message, found);
        Ok(())
    }

    fn handle_raised(&mut self, message: Message) {
        let mut found = self.search_unless_finished(Offer::of(message));
        if !found.deferring.is_empty() && !self.has_room(message, &found.deferring) {
            self.count("defer: no room for a raised event");
            found.deferring.clear();
        }
        self.deliver(message, found);
    }

    /// The event is kept last, so a call that is cut short in another region's row loses it.
    fn deliver(&mut self, message: Message, found: Found) {
        let is_taken = !found.firing.is_empty();
        found.firing.into_iter().for_each(|row| self.fire(row));
        if !found.deferring.is_empty() && !self.is_done(0) {
            self.count_if(is_taken, "defer: kept while another region fires");
            self.keep(message, &found.deferring);
        } else {
            self.settle(message, if is_taken { "event: handled" } else { "event: dropped" });
        }
    }

    fn search_unless_finished(&mut self, offer: Offer) -> Found {
        if self.is_done(0) { Found { reason: Some("Finished"), ..Found::default() } } else { self.search(offer) }
    }
}
