fsm_core::fsm! {
    error Oops;
    states Idle, final Run;
    Idle + Go try true => Run;
    Idle + exit do println!();
}

fn main() {}
