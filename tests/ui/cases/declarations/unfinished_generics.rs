fsm_core::fsm! {
    machine Cache<T:: ;
    states A;
}

fn main() {}
