fsm_core::fsm! {
    machine(extra: u32);
    states A, final B;
    A + after(extra ms) => B;
}

fn main() {}
