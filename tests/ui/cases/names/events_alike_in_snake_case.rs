fsm_core::fsm! {
    states A, final B;
    A + RcvAck => B;
    A + RcvACK => B;
}

fn main() {}
