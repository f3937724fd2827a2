fsm_core::fsm! {
    machine(n: 3);
    states A;
}

fn main() {}
