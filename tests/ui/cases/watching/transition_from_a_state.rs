fsm_core::fsm! {
    states Idle, final Run;
    Idle + Go => Run;
    Idle + transition(t) do println!("{t:?}");
}

fn main() {}
