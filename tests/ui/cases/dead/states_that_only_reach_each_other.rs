fsm_core::fsm! {
    states final Home, Ping, Pong;
    Ping + Go => Pong;
    Pong + Go => Ping;
}

fn main() {}
