fsm_core::fsm! {
    states A, final B;
    A + Go => B;
    A + tick do println!("each frame");
}

fn main() {}
