fsm_core::fsm! {
    states A, final B;
    A + done => B;
}

fn main() {}
