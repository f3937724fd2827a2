fsm_core::fsm! {
    states parallel P { Left, Right };
    P + Go => push Left;
}

fn main() {}
