fsm_core::fsm! {
    machine(mut n: u8);
    states A;
}

fn main() {}
