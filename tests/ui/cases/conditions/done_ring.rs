fsm_core::fsm! {
    states A, B;
    A + done => B;
    B + done if false => A;
}

fn main() {}
