fsm_core::fsm! {
    states final A(n: u8 = "zero");
}

fn main() {}
