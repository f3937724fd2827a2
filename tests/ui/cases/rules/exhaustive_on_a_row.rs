fsm_core::fsm! {
    states A, B;
    #[fsm(exhaustive)]
    A + Go => B;
    B + Go => A;
}

fn main() {}
