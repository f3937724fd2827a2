fsm_core::fsm! {
    machine(u8);
    states A;
}

fn main() {}
