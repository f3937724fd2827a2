fsm_core::fsm! {
    states final ALL;
}

fn main() {}
