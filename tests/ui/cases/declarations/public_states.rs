fsm_core::fsm! {
    pub states final A;
}

fn main() {}
