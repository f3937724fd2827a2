fsm_core::fsm! {
    states A, final B;
    A + update(_dt) => B;
}

fn main() {}
