fsm_core::fsm! {
    machine(extra: u32);
    states A, final B;
    A + after(2 seconds) => B;
}

fn main() {}
