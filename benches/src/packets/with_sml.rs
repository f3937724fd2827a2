//! The only peer with a `defer` of its own. That does not compile beside a temporary context, so the machine
//! shares a sink with its owner.

use std::cell::Cell;
use std::rc::Rc;

use super::{Packet, Receiver, Segment, Sink, TooLong, VERSION};

#[derive(Clone)]
pub struct Hello(u8);
#[derive(Clone)]
pub struct Rekey(u32);
#[derive(Clone)]
pub struct Ack(u32);
#[derive(Clone)]
pub struct Close;

sml::sml! {
    Table[custom_error] {
        *"closed"_s + event<Hello> [is_known] / begin = "open"_s,
        "open"_s + event<Segment> [is_next] / write,
        "open"_s + event<Rekey> / remember = "rekeying"_s,
        "rekeying"_s + event<Segment> / defer,
        "rekeying"_s + event<Ack> [is_answer] = "open"_s,
        "open"_s + event<Close> = "closed"_s,
        "rekeying"_s + event<Close> = "closed"_s,
    }
}

pub struct Context {
    next: u16,
    token: u32,
    sink: Rc<Cell<Sink>>,
}

impl TableStateMachineContext for Context {
    type Error = TooLong;

    fn is_known(&self, hello: &Hello) -> Result<bool, TooLong> {
        Ok(hello.0 == VERSION)
    }

    fn is_next(&self, segment: &Segment) -> Result<bool, TooLong> {
        Ok(segment.number == self.next)
    }

    fn is_answer(&self, ack: &Ack) -> Result<bool, TooLong> {
        Ok(ack.0 == self.token)
    }

    fn begin(&mut self, _: &Hello) -> Result<(), TooLong> {
        self.next = 0;
        Ok(())
    }

    fn write(&mut self, segment: &Segment) -> Result<(), TooLong> {
        let mut sink = self.sink.get();
        sink.write(segment.length)?;
        self.sink.set(sink);
        self.next += 1;
        Ok(())
    }

    fn remember(&mut self, rekey: &Rekey) -> Result<(), TooLong> {
        self.token = rekey.0;
        Ok(())
    }
}

pub struct Link(TableStateMachine<Context>, Rc<Cell<Sink>>);

impl Receiver for Link {
    fn new() -> Self {
        let sink = Rc::default();
        Self(TableStateMachine::new(Context { next: 0, token: 0, sink: Rc::clone(&sink) }), sink)
    }

    fn written(&self, _: Sink) -> Sink {
        self.1.get()
    }

    #[inline]
    fn receive(&mut self, packet: Packet, _: &mut Sink) -> Result<(), TooLong> {
        let event: TableEvents = match packet {
            Packet::Hello(version) => Hello(version).into(),
            Packet::Data(segment) => segment.into(),
            Packet::Rekey(token) => Rekey(token).into(),
            Packet::Ack(answer) => Ack(answer).into(),
            Packet::Close => Close.into(),
        };
        match self.0.process_event(event) {
            Err(TableError::ActionFailed(error)) => Err(error),
            _ => Ok(()),
        }
    }
}
