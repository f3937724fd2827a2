fsm_core::fsm! {
    machine Empty;
}

fn main() {}
