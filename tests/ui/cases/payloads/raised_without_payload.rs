fsm_core::fsm! {
    states A, final B;
    events Go, Hit(u32);
    A + Go raise Hit;
    A + Hit => B;
}

fn main() {}
