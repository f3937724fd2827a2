fsm_core::fsm! {
    states A(u32);
}

fn main() {}
