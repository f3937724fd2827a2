struct Text;

fsm_core::fsm! {
    #[derive(Clone)]
    machine;
    states Idle, final Run;
    events Say(Text), Go;
    Idle + Go => Run;
    Idle + Say => defer;
}

fn main() {}
