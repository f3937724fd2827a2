fsm_core::fsm! {
    states A, final B;
    A + Hit(damage) => B;
}

fn main() {}
