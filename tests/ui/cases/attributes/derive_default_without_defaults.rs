fsm_core::fsm! {
    #[derive(Default)]
    machine;
    states final Idle(n: u8);
}

fn main() {}
