fsm_core::fsm! {
    states A, B;
    never !A;
    A + Go => B;
    B + Go => A;
}

fn main() {}
