//! The queue that a contestant without `defer` needs around it.

use std::collections::VecDeque;

use super::{Packet, Receiver, Segment, Sink, TooLong};

const ROOM: usize = 8;

/// A link that has no use for data while the keys change.
pub trait Unbuffered: 'static {
    fn new() -> Self;
    fn is_rekeying(&self) -> bool;
    fn step(&mut self, packet: Packet, sink: &mut Sink) -> Result<(), TooLong>;
}

pub struct WithQueue<L> {
    link: L,
    waiting: VecDeque<Segment>,
}

impl<L: Unbuffered> WithQueue<L> {
    fn flush(&mut self, sink: &mut Sink) -> Result<(), TooLong> {
        while let Some(&segment) = self.waiting.front() {
            self.link.step(Packet::Data(segment), sink)?;
            self.waiting.pop_front();
        }
        Ok(())
    }
}

impl<L: Unbuffered> Receiver for WithQueue<L> {
    fn new() -> Self {
        Self { link: L::new(), waiting: VecDeque::with_capacity(ROOM) }
    }

    #[inline]
    fn receive(&mut self, packet: Packet, sink: &mut Sink) -> Result<(), TooLong> {
        match packet {
            Packet::Data(segment) if self.link.is_rekeying() => {
                self.waiting.extend((self.waiting.len() < ROOM).then_some(segment));
                Ok(())
            }
            Packet::Data(_) => self.link.step(packet, sink),
            _ => {
                self.link.step(packet, sink)?;
                if self.link.is_rekeying() { Ok(()) } else { self.flush(sink) }
            }
        }
    }
}
