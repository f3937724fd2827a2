fsm_core::fsm! {
    states final idle;
}

fn main() {}
