fsm_core::fsm! {
    machine One;
    machine Two;
    states final A;
}

fn main() {}
