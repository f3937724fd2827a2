fsm_core::fsm! {
    states A, #[fsm(alias = "A")] final B;
    A + Go => B;
}

fn main() {}
