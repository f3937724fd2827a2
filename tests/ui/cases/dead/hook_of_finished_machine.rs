fsm_core::fsm! {
    states A, final B;
    A + Go => B;
    B + update do println!("never");
}

fn main() {}
