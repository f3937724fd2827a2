fsm_core::fsm! {
    machine Cache<T> where T Clone;
    states A;
}

fn main() {}
