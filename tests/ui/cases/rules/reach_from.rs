fsm_core::fsm! {
    states A, B;
    can reach A from B;
    A + Go => B;
    B + Go => A;
}

fn main() {}
