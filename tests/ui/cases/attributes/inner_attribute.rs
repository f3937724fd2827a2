fsm_core::fsm! {
    #![no_std]
    states final Idle;
}

fn main() {}
