fsm_core::fsm! {
    machine(extra: u32);
    states A, final B;
    A + after(0s) => B;
}

fn main() {}
