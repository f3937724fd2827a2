//! Its handlers return no errors, so one goes into the context.

use statig::prelude::*;

use super::waiting::Unbuffered;
use super::{Packet, Sink, TooLong, VERSION};

pub struct Context<'a> {
    sink: &'a mut Sink,
    result: Result<(), TooLong>,
}

pub struct Handlers;

#[state_machine(initial = "State::closed()")]
impl Handlers {
    #[state]
    fn closed(event: &Packet) -> Outcome<State> {
        match event {
            Packet::Hello(VERSION) => Transition(State::open(0)),
            _ => Handled,
        }
    }

    #[superstate]
    fn up(event: &Packet) -> Outcome<State> {
        match event {
            Packet::Close => Transition(State::closed()),
            _ => Handled,
        }
    }

    #[state(superstate = "up")]
    fn open(next: &mut u16, context: &mut Context<'_>, event: &Packet) -> Outcome<State> {
        match *event {
            Packet::Data(segment) if segment.number == *next => {
                context.result = context.sink.write(segment.length).map(|()| *next += 1);
                Handled
            }
            Packet::Rekey(token) => Transition(State::rekeying(*next, token)),
            _ => Super,
        }
    }

    #[state(superstate = "up")]
    fn rekeying(next: &u16, token: &u32, event: &Packet) -> Outcome<State> {
        match event {
            Packet::Ack(answer) if answer == token => Transition(State::open(*next)),
            _ => Super,
        }
    }
}

pub struct Link(InitializedStateMachine<Handlers>);

impl Unbuffered for Link {
    fn new() -> Self {
        let context = &mut Context { sink: &mut Sink::default(), result: Ok(()) };
        Self(Handlers.uninitialized_state_machine().init_with_context(context))
    }

    #[inline]
    fn is_rekeying(&self) -> bool {
        matches!(self.0.state(), State::Rekeying { .. })
    }

    #[inline]
    fn step(&mut self, packet: Packet, sink: &mut Sink) -> Result<(), TooLong> {
        let mut context = Context { sink, result: Ok(()) };
        self.0.handle_with_context(&packet, &mut context);
        context.result
    }
}
