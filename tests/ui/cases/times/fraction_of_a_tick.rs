fsm_core::fsm! {
    machine(extra: u32);
    states A, final B;
    A + after(1.5 ticks) => B;
}

fn main() {}
