fsm_core::fsm! {
    states A, B(n: u8 = 0), P { X, Y };
    A + Next => B;
    B + Next => X;
    X + Next => Y;
    Y + Next => A;
    * + Go => P { B };
}

fn main() {}
