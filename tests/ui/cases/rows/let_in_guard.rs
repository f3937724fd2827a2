fsm_core::fsm! {
    machine(ready: bool);
    states A(n: u8 = 0), B;
    A + Next => B;
    A + Go if let Some(n) = next() => B;
}

fn main() {}
