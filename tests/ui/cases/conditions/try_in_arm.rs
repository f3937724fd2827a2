fsm_core::fsm! {
    states Idle, final Run;
    Idle + Go => match 1 { _ try true => Run };
}

fn main() {}
