fsm_core::fsm! {
    states Idle, final Run;
    events Go(String);
    Idle + Go(text) try drop(text) => Run;
}

fn main() {}
