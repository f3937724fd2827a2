fsm_core::fsm! {
    states A, B(n: u8 = 0), P { X, Y };
    A + Next => B;
    B + Next => X;
    X + Next => Y;
    Y + Next => A;
    A + Go => { first() };
}

fn main() {}
