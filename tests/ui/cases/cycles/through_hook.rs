fsm_core::fsm! {
    states A, B;
    * + Go => B;
    B + Back => A;
    B + enter raise Go;
}

fn main() {}
