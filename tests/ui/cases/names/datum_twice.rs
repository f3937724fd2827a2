fsm_core::fsm! {
    states final A(b: u8, b: u8);
}

fn main() {}
