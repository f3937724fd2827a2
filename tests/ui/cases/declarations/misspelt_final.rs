fsm_core::fsm! {
    states A, finl B;
    A + Go => B;
}

fn main() {}
