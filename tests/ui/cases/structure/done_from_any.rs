fsm_core::fsm! {
    states A, final B;
    A + Go => B;
    * + done => B;
}

fn main() {}
