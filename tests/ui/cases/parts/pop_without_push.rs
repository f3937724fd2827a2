use fsm_core::fsm;

fsm! {
    part Pausing;
    states Paused;
    * except Paused + Pause => Paused;
    Paused + Pause => pop;
}

fsm! {
    machine Knight(hp: &mut u32, name: &mut String);
    states Idle, Run;
    use Pausing;
    Idle + Go => Run;
    Run + Go => Idle;
}

fn main() {}
