fsm_core::fsm! {
    machine(extra: u32);
    states A, final B;
    A + every(0 ticks) => B;
}

fn main() {}
