fsm_core::fsm! {
    machine(a: u8, a: u8);
    states final A;
}

fn main() {}
