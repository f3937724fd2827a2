fsm_core::fsm! {
    states A;
    events Move(x: f32);
}

fn main() {}
