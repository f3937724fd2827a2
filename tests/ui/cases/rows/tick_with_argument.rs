fsm_core::fsm! {
    machine(ready: bool);
    states A(n: u8 = 0), B;
    A + Next => B;
    A + tick(dt: f32) => B;
}

fn main() {}
