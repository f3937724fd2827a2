fsm_core::fsm! {
    states Idle, final Run;
    Idle + Go => Run;
    Idle + Halt => reject;
}

fn main() {
    Machine::new_typed().halt();
}
