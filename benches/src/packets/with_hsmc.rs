//! It has no guards, so an action tests the packet and emits the event that moves. Its actions cannot borrow from the
//! caller, so the caller writes what they accept.

use hsmc::Duration;

use super::waiting::Unbuffered;
use super::{LONGEST, Packet, Segment, Sink, TooLong, VERSION};

#[derive(Clone, Debug)]
pub enum Event {
    Hello(u8),
    Data(Segment),
    Rekey(u32),
    Ack(u32),
    Close,
    Passed,
}

#[derive(Default)]
pub struct Context {
    next: u16,
    token: u32,
    accepted: Option<u16>,
}

hsmc::statechart! {
    Table {
        context: Context;
        events: Event;
        default(Closed);

        state Closed {
            on(Hello(version: u8)) => greet;
            on(Passed) => Up;
        }
        state Up {
            entry: begin;
            default(Open);
            on(Close) => Closed;

            state Open {
                on(Data(segment: Segment)) => accept;
                on(Rekey(token: u32)) => remember;
                on(Passed) => Rekeying;
            }
            state Rekeying {
                on(Ack(answer: u32)) => check;
                on(Passed) => Open;
            }
        }
    }
}

impl TableActionContext<'_> {
    fn pass_if(&mut self, holds: bool) {
        if holds {
            self.emit(Event::Passed).expect("the queue is empty");
        }
    }
}

impl TableActions for TableActionContext<'_> {
    fn greet(&mut self, version: u8) {
        self.pass_if(version == VERSION);
    }

    fn begin(&mut self) {
        self.next = 0;
    }

    fn accept(&mut self, segment: Segment) {
        if segment.number == self.next {
            self.next += u16::from(segment.length <= LONGEST);
            self.accepted = Some(segment.length);
        }
    }

    fn remember(&mut self, token: u32) {
        self.token = token;
        self.pass_if(true);
    }

    fn check(&mut self, answer: u32) {
        self.pass_if(answer == self.token);
    }
}

pub struct Link(Table<8>);

impl Unbuffered for Link {
    fn new() -> Self {
        let mut table = Table::new(Context::default());
        // The first step enters the initial state.
        table.step(Duration::ZERO);
        Self(table)
    }

    #[inline]
    fn is_rekeying(&self) -> bool {
        matches!(self.0.current_state(), TableState::Rekeying)
    }

    #[inline]
    fn step(&mut self, packet: Packet, sink: &mut Sink) -> Result<(), TooLong> {
        let event = match packet {
            Packet::Hello(version) => Event::Hello(version),
            Packet::Data(segment) => Event::Data(segment),
            Packet::Rekey(token) => Event::Rekey(token),
            Packet::Ack(answer) => Event::Ack(answer),
            Packet::Close => Event::Close,
        };
        self.0.send(event).expect("the queue is empty");
        while self.0.has_pending_events() {
            self.0.step(Duration::ZERO);
        }
        self.0.context_mut().accepted.take().map_or(Ok(()), |length| sink.write(length))
    }
}
