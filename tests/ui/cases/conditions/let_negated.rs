fsm_core::fsm! {
    machine(found: &mut Vec<u8>);
    states Idle, final Run;
    Idle + Go if !let Some(_) = found.first() => Run;
}

fn main() {}
