fsm_core::fsm! {
    states A, B(n: u8 = 0), P { X, Y };
    A + Go => deep P;
}

fn main() {}
