fsm_core::fsm! {
    states A, final B;
    A + Go => B;
    A except A + Stop => B;
}

fn main() {}
