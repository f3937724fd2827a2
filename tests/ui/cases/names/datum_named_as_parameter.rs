fsm_core::fsm! {
    machine(dir: i8);
    events Go { x: u8 };
    states A, final B(dir: u8);
    A + Go { x } => B(x);
}

fn main() {
    let _ = Event::Go { x: 1 };
}
