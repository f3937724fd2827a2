fsm_core::fsm! {
    states A, B;
    never A if true;
    A + Go => B;
    B + Go => A;
}

fn main() {}
