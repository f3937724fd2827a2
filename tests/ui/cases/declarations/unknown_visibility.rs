fsm_core::fsm! {
    pub(nowhere) machine;
    states final A;
}

fn main() {}
