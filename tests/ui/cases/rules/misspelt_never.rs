fsm_core::fsm! {
    states A, B;
    nevr A & B;
    A + Go => B;
    B + Go => A;
}

fn main() {}
