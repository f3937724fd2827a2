fsm_core::fsm! {
    states A, final B;
    events Move { x: f32 };
    A + Move(x) => B;
}

fn main() {}
