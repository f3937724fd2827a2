#![deny(unused_must_use)]

fsm_core::fsm! {
    error std::num::ParseIntError;
    states Idle, final Run;
    Idle + Go => Run;
}

fn main() {
    Machine::default().handle(Event::Go);
}
