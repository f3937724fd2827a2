#![deny(unused_variables)]

fsm_core::fsm! {
    machine(found: &mut Vec<u8>);
    states Idle, final Run;
    Idle + Go if let Some(id) = found.first() => Run;
}

fn main() {}
