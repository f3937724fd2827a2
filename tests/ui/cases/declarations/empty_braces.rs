fsm_core::fsm! {
    states final A {};
}

fn main() {}
