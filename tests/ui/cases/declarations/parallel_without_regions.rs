fsm_core::fsm! {
    states parallel A;
}

fn main() {}
