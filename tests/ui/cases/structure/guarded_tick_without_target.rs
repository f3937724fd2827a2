fsm_core::fsm! {
    machine(ready: bool);
    states A, final B;
    A + tick if self.ticks() > 3 do println!("each frame");
    A + tick if ready => B;
}

fn main() {}
