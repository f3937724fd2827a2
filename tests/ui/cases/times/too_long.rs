fsm_core::fsm! {
    machine(extra: u32);
    states A, final B;
    A + after(999999999999999999999min) => B;
}

fn main() {}
