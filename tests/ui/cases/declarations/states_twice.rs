fsm_core::fsm! {
    states final A;
    states B;
}

fn main() {}
