fsm_core::fsm! {
    states Idle, Busy, final Dead;
    can reach Idle;

    Idle + Go => Busy;
    Busy + Go => Idle;
    Busy + Hit => Dead;
}

fn main() {}
