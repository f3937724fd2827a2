use fsm_core::fsm;

fsm! {
    part Sleeping;
    states Asleep;
    Asleep + Wake => Asleep;
}

fsm! {
    machine Knight(hp: &mut u32, name: &mut String);
    states Idle, Run;
    use Sleeping;
    Idle + Go => Run;
    Run + Go => Idle;
}

fn main() {}
