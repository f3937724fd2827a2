fsm_core::fsm! {
    states Idle, Walking;
    events Move, Jump;
    tag Grounded = Idle | Walking;
    Idle + Move => Walking;
    Walking + Jump => Idle;
    Idle + entry do println!("up");
}

fn main() {}
