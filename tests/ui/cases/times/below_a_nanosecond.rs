fsm_core::fsm! {
    machine(extra: u32);
    states A, final B;
    A + after(0.5ns) => B;
}

fn main() {}
