fsm_core::fsm! {
    states final A(text: &str);
}

fn main() {}
