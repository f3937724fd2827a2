struct Text;

fsm_core::fsm! {
    #[derive(Clone)]
    machine;
    states Idle, Run;
    events Say(Text), Go;
    Idle + Go => Run;
    Idle + Say => defer;
    Run + Say => Idle;
}

fn main() {}
