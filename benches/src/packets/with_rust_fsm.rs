//! Its guards cannot see any data, so the caller tests those and acts on the outputs.

use super::waiting::Unbuffered;
use super::{Packet, Sink, TooLong, VERSION};

rust_fsm::state_machine! {
    table(Closed)

    Closed(Hello) => Open [Begin],
    Open => { Data => Open [Write], Rekey => Rekeying [Remember], Close => Closed },
    Rekeying => { Ack => Open, Close => Closed },
}

pub struct Link {
    machine: table::StateMachine,
    next: u16,
    token: u32,
}

impl Unbuffered for Link {
    fn new() -> Self {
        Self { machine: table::StateMachine::new(), next: 0, token: 0 }
    }

    #[inline]
    fn is_rekeying(&self) -> bool {
        matches!(self.machine.state(), table::State::Rekeying)
    }

    #[inline]
    fn step(&mut self, packet: Packet, sink: &mut Sink) -> Result<(), TooLong> {
        let input = match packet {
            Packet::Hello(VERSION) => table::Input::Hello,
            Packet::Data(segment) if segment.number == self.next => table::Input::Data,
            Packet::Rekey(_) => table::Input::Rekey,
            Packet::Ack(answer) if answer == self.token => table::Input::Ack,
            Packet::Close => table::Input::Close,
            _ => return Ok(()),
        };
        match (self.machine.consume(&input), packet) {
            (Ok(Some(table::Output::Begin)), _) => self.next = 0,
            (Ok(Some(table::Output::Write)), Packet::Data(segment)) => {
                sink.write(segment.length)?;
                self.next += 1;
            }
            (Ok(Some(table::Output::Remember)), Packet::Rekey(token)) => self.token = token,
            _ => {}
        }
        Ok(())
    }
}
