fsm_core::fsm! {
    states A, B;
    A + Go => B;
    * + Back => pop;
}

fn main() {}
