fsm_core::fsm! {
    states Idle, final Run;
    Idle + Go => Run;
}

fn main() {
    let _: &dyn fsm_core::drive::Tick<()> = &Machine::new();
}
