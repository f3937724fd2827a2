use fsm_core::fsm;

fsm! {
    async part Waiting;
    * + Go do async {}.await;
}

fsm! {
    machine Knight(hp: &mut u32, name: &mut String);
    states Idle, Run;
    Idle + Go => Run;
    Run + Go => Idle;
    use Waiting;
}

fn main() {}
