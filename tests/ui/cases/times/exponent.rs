fsm_core::fsm! {
    machine(extra: u32);
    states A, final B;
    A + after(1e3ms) => B;
}

fn main() {}
