fsm_core::fsm! {
    async states final A;
}

fn main() {}
