fsm_core::fsm! {
    states P(n: u8) { A(n: u8) };
}

fn main() {}
