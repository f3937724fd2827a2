use fsm_core::fsm;

fsm! {
    part Ping;
    use Pong;
}

fsm! {
    part Pong;
    use Ping;
}

fn main() {}
