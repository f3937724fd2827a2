fsm_core::fsm! {
    machine(found: &mut Vec<u8>);
    states Idle, final Run;
    Idle + Go try found.pop() => Run;
}

fn main() {}
