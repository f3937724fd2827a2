fsm_core::fsm! {
    states P { A, final End };
    P + done => End;
    A + Go => End;
}

fn main() {}
