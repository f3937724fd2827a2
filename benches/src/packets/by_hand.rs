use super::waiting::Unbuffered;
use super::{Packet, Sink, TooLong, VERSION};

#[derive(Clone, Copy)]
pub enum Link {
    Closed,
    Open { next: u16 },
    Rekeying { next: u16, token: u32 },
}

impl Unbuffered for Link {
    fn new() -> Self {
        Self::Closed
    }

    #[inline]
    fn is_rekeying(&self) -> bool {
        matches!(self, Self::Rekeying { .. })
    }

    #[inline]
    fn step(&mut self, packet: Packet, sink: &mut Sink) -> Result<(), TooLong> {
        match (*self, packet) {
            (Self::Closed, Packet::Hello(VERSION)) => *self = Self::Open { next: 0 },
            (Self::Open { next }, Packet::Data(segment)) if segment.number == next => {
                sink.write(segment.length)?;
                *self = Self::Open { next: next + 1 };
            }
            (Self::Open { next }, Packet::Rekey(token)) => *self = Self::Rekeying { next, token },
            (Self::Rekeying { next, token }, Packet::Ack(answer)) if answer == token => *self = Self::Open { next },
            (_, Packet::Close) => *self = Self::Closed,
            _ => {}
        }
        Ok(())
    }
}
