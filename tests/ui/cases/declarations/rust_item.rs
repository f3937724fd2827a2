fsm_core::fsm! {
    struct Hero;
}

fn main() {}
