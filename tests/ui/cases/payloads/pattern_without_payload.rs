fsm_core::fsm! {
    states A, final B;
    events Go;
    A + Go(speed) => B;
}

fn main() {}
