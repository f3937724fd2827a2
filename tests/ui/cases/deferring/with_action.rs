fsm_core::fsm! {
    states Idle, final Run;
    Idle + Go => Run;
    Idle + Stop => defer do println!("later");
}

fn main() {}
