fsm_core::fsm! {
    states A, B;
    A + Ping => B raise Pong;
    B + Pong => A raise Ping;
}

fn main() {}
