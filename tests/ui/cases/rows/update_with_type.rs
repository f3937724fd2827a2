fsm_core::fsm! {
    machine(ready: bool);
    states A(n: u8 = 0), B;
    A + Next => B;
    A + update(dt: f32) do first();
}

fn main() {}
