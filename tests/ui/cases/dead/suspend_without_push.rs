fsm_core::fsm! {
    states A, final B;
    A + Go => B;
    A + suspend do println!("saved");
}

fn main() {}
