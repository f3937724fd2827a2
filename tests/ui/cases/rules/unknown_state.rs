fsm_core::fsm! {
    states A, B;
    never A after C;
    A + Go => B;
    B + Go => A;
}

fn main() {}
