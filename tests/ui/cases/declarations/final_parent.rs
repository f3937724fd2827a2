fsm_core::fsm! {
    states final P { A };
}

fn main() {}
