fsm_core::fsm! {
    states A, B(n: u8 = 0), P { X, Y };
    * + Go => B(1, 2);
}

fn main() {}
