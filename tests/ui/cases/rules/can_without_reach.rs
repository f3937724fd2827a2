fsm_core::fsm! {
    states A, B;
    can A;
    A + Go => B;
    B + Go => A;
}

fn main() {}
