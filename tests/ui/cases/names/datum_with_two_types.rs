fsm_core::fsm! {
    states A(n: u8), B(n: f32);
}

fn main() {}
