fsm_core::fsm! {
    states final P { final A };
}

fn main() {}
