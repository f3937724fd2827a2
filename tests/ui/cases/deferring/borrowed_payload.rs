fsm_core::fsm! {
    states Idle, final Run;
    events Go, Say(&str);
    Idle + Go => Run;
    Idle + * => defer;
}

fn main() {}
