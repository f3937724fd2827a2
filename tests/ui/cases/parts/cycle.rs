use fsm_core::fsm;

fsm! {
    part Echo;
    * + Ping raise Pong;
}

fsm! {
    machine Knight(hp: &mut u32, name: &mut String);
    states Idle, Run;
    use Echo;
    * + Pong raise Ping;
    Idle + Go => Run;
    Run + Go => Idle;
}

fn main() {}
