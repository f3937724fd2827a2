//! In its dynamic mode. Its callbacks cannot borrow from the caller, so the caller writes what it accepts.

use std::cell::Cell;

use super::waiting::Unbuffered;
use super::{Packet, Segment, Sink, TooLong, VERSION};

state_machines::state_machine! {
    name: Table,
    dynamic: true,
    context: Context,
    initial: Closed,
    states: [Closed, Open, Rekeying],
    events {
        hello { payload: u8, guards: [is_known], after: [begin], transition: { from: Closed, to: Open } }
        data { payload: Segment, guards: [is_next], after: [count], transition: { from: Open, to: Open } }
        rekey { payload: u32, after: [remember], transition: { from: Open, to: Rekeying } }
        ack { payload: u32, guards: [is_answer], transition: { from: Rekeying, to: Open } }
        close { transition: { from: [Open, Rekeying], to: Closed } }
    }
}

#[derive(Debug, Default)]
pub struct Context {
    next: Cell<u16>,
    token: Cell<u32>,
}

impl<S> Table<S> {
    fn is_known(&self, _: &Context, version: &u8) -> bool {
        *version == VERSION
    }

    fn is_next(&self, context: &Context, segment: &Segment) -> bool {
        segment.number == context.next.get()
    }

    fn is_answer(&self, context: &Context, answer: &u32) -> bool {
        *answer == context.token.get()
    }

    fn begin(&self, _: &u8) {
        self.ctx.next.set(0);
    }

    fn count(&self, segment: &Segment) {
        self.ctx.next.set(self.ctx.next.get() + u16::from(segment.length <= super::LONGEST));
    }

    fn remember(&self, token: &u32) {
        self.ctx.token.set(*token);
    }
}

pub struct Link(DynamicTable);

impl Unbuffered for Link {
    fn new() -> Self {
        Self(DynamicTable::new(Context::default()))
    }

    #[inline]
    fn is_rekeying(&self) -> bool {
        matches!(self.0.current_state(), TableState::Rekeying)
    }

    #[inline]
    fn step(&mut self, packet: Packet, sink: &mut Sink) -> Result<(), TooLong> {
        let event = match packet {
            Packet::Hello(version) => TableEvent::Hello(version),
            Packet::Data(segment) => TableEvent::Data(segment),
            Packet::Rekey(token) => TableEvent::Rekey(token),
            Packet::Ack(answer) => TableEvent::Ack(answer),
            Packet::Close => TableEvent::Close,
        };
        match (self.0.handle(event), packet) {
            (Ok(()), Packet::Data(segment)) => sink.write(segment.length),
            _ => Ok(()),
        }
    }
}
