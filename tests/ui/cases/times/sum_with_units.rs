fsm_core::fsm! {
    machine(extra: u32);
    states A, final B;
    A + after(2s + 1s) => B;
}

fn main() {}
