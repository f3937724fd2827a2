fsm_core::fsm! {
    states A, final B;
    events Go, Go;
    A + Go => B;
}

fn main() {}
