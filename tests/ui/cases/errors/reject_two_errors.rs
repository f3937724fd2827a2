fsm_core::fsm! {
    error u8;
    states Idle, final Run;
    Idle + Go => Run;
    Idle + Stop => reject(1, 2);
}

fn main() {}
