//! A link that takes a stream of packets: guards, data, an error, and packets that wait while the keys change.

mod by_hand;
mod waiting;
#[allow(unexpected_cfgs, reason = "its macro asks about its own features")]
mod with_hsmc;
mod with_rust_fsm;
mod with_sml;
mod with_smlang;
mod with_state_machines;
mod with_statig;

use std::sync::Arc;

use fastrand::Rng;

use crate::race::{Entry, OURS, Race};
use waiting::WithQueue;

const PACKETS: usize = 1 << 20;
const VERSION: u8 = 2;
const LONGEST: u16 = 1_200;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment {
    number: u16,
    length: u16,
}

#[derive(Debug)]
pub struct TooLong;

#[derive(Clone, Copy, Default)]
pub struct Sink {
    digest: u64,
}

impl Sink {
    #[inline]
    fn write(&mut self, length: u16) -> Result<(), TooLong> {
        if length > LONGEST {
            return Err(TooLong);
        }
        self.digest = self.digest.rotate_left(1) ^ u64::from(length);
        Ok(())
    }
}

fsm_core::fsm! {
    #[fsm(defer = 8)]
    pub machine Link(sink: &mut Sink);
    error TooLong;
    #[derive(Clone, Copy, Debug)]
    events Hello(u8), Data(Segment), Rekey(u32), Ack(u32), Close;
    states Closed, Up(next: u16 = 0) { Open, Rekeying(token: u32) };

    Closed + Hello(version) if version == VERSION => Up;
    Open + Data(segment) if segment.number == *next try sink.write(segment.length)? do *next += 1;
    Open + Rekey(token) => Rekeying(token);
    Rekeying + Data => defer;
    Rekeying + Ack(answer) if answer == *token => Open;
    Up + Close => Closed;
}

use LinkEvent as Packet;

/// Sessions of about 200 packets. Some are repeated, too long or of the wrong version, and the keys change often.
fn stream() -> Arc<[Packet]> {
    let (mut rng, mut packets) = (Rng::with_seed(1), Vec::new());
    while packets.len() < PACKETS {
        packets.extend([Packet::Hello(rng.u8(1..=VERSION)), Packet::Hello(VERSION)]);
        let mut number = 0;
        let mut next = |rng: &mut Rng| {
            number += 1;
            Segment { number: number - 1, length: rng.u16(..=LONGEST) }
        };
        for _ in 0..rng.u16(..400) {
            let segment = next(&mut rng);
            match rng.u8(..100) {
                0 => packets.extend([Packet::Data(Segment { length: LONGEST + 1, ..segment }), Packet::Data(segment)]),
                1..=3 => packets.extend([Packet::Data(segment); 2]),
                4..=5 => {
                    let token = rng.u32(1..);
                    packets.extend([Packet::Data(segment), Packet::Rekey(token)]);
                    (0..rng.u8(..5)).for_each(|_| packets.push(Packet::Data(next(&mut rng))));
                    packets.extend(rng.bool().then_some(Packet::Ack(0)).into_iter().chain([Packet::Ack(token)]));
                }
                _ => packets.push(Packet::Data(segment)),
            }
        }
        packets.push(Packet::Close);
    }
    packets[..PACKETS].into()
}

trait Receiver: 'static {
    fn new() -> Self;
    fn receive(&mut self, packet: Packet, sink: &mut Sink) -> Result<(), TooLong>;

    /// The sink that has had the data.
    fn written(&self, lent: Sink) -> Sink {
        lent
    }
}

impl Receiver for Link {
    fn new() -> Self {
        Self::default()
    }

    #[inline]
    fn receive(&mut self, packet: Packet, sink: &mut Sink) -> Result<(), TooLong> {
        self.handle(packet, sink).map(drop)
    }
}

/// What was written, and how many packets failed.
#[inline(never)]
fn receive_all(receiver: &mut impl Receiver, packets: &[Packet]) -> (u64, usize) {
    let mut sink = Sink::default();
    let failures = packets.iter().filter(|&&packet| receiver.receive(packet, &mut sink).is_err()).count();
    (receiver.written(sink).digest, failures)
}

fn entry<R: Receiver>(name: &'static str, packets: &Arc<[Packet]>) -> Entry {
    let packets = Arc::clone(packets);
    let run = move |(receiver, outcome): &mut (R, _)| *outcome = receive_all(receiver, &packets);
    Entry::new(name, || (R::new(), (0, 0)), run, |(_, outcome)| outcome)
}

pub fn race() -> Race {
    let packets = &stream();
    let entries = vec![
        entry::<WithQueue<by_hand::Link>>("match", packets),
        entry::<Link>(OURS, packets),
        entry::<WithQueue<with_statig::Link>>("statig", packets),
        entry::<WithQueue<with_smlang::Link>>("smlang", packets),
        entry::<WithQueue<with_rust_fsm::Link>>("rust-fsm", packets),
        entry::<WithQueue<with_state_machines::Link>>("state-machines", packets),
        entry::<with_sml::Link>("stateforward-sml", packets),
        entry::<WithQueue<with_hsmc::Link>>("hsmc", packets),
    ];
    Race { name: "Packets, with guards, data, `error` and `defer`", steps: PACKETS, entries }
}
