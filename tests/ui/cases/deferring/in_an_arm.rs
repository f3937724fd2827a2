fsm_core::fsm! {
    states Idle, final Run;
    Idle + Go => match 1 { 0 => Run, _ => defer };
}

fn main() {}
