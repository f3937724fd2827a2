fsm_core::fsm! {
    machine(ready: bool);
    states A, final B;
    A + tick do println!("each frame");
    A + tick if ready => B;
}

fn main() {}
