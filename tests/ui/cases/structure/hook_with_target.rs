fsm_core::fsm! {
    states A, final B;
    A + enter => B;
}

fn main() {}
