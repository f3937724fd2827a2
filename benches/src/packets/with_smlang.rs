//! It has no parents, so the data are in the context.

use super::waiting::Unbuffered;
use super::{Packet, Segment, Sink, TooLong, VERSION};

smlang::statemachine! {
    temporary_context: &mut Sink,
    custom_error: true,
    transitions: {
        *Closed + Hello(u8) [is_known] / begin = Open,
        Open + Data(Segment) [is_next] / write,
        Open + Rekey(u32) / remember = Rekeying,
        Rekeying + Ack(u32) [is_answer] = Open,
        Open | Rekeying + Close = Closed,
    }
}

#[derive(Default)]
pub struct Context {
    next: u16,
    token: u32,
}

impl StateMachineContext for Context {
    type Error = TooLong;

    fn is_known(&self, _: &mut Sink, version: &u8) -> Result<bool, TooLong> {
        Ok(*version == VERSION)
    }

    fn is_next(&self, _: &mut Sink, segment: &Segment) -> Result<bool, TooLong> {
        Ok(segment.number == self.next)
    }

    fn is_answer(&self, _: &mut Sink, answer: &u32) -> Result<bool, TooLong> {
        Ok(*answer == self.token)
    }

    fn begin(&mut self, _: &mut Sink, _: u8) -> Result<(), TooLong> {
        self.next = 0;
        Ok(())
    }

    fn write(&mut self, sink: &mut Sink, segment: Segment) -> Result<(), TooLong> {
        sink.write(segment.length).map(|()| self.next += 1)
    }

    fn remember(&mut self, _: &mut Sink, token: u32) -> Result<(), TooLong> {
        self.token = token;
        Ok(())
    }
}

pub struct Link(StateMachine<Context>);

impl Unbuffered for Link {
    fn new() -> Self {
        Self(StateMachine::new(Context::default()))
    }

    #[inline]
    fn is_rekeying(&self) -> bool {
        matches!(self.0.state(), States::Rekeying)
    }

    #[inline]
    fn step(&mut self, packet: Packet, sink: &mut Sink) -> Result<(), TooLong> {
        let event = match packet {
            Packet::Hello(version) => Events::Hello(version),
            Packet::Data(segment) => Events::Data(segment),
            Packet::Rekey(token) => Events::Rekey(token),
            Packet::Ack(answer) => Events::Ack(answer),
            Packet::Close => Events::Close,
        };
        match self.0.process_event(sink, event) {
            Err(Error::ActionFailed(error)) => Err(error),
            _ => Ok(()),
        }
    }
}
