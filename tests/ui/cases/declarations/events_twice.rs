fsm_core::fsm! {
    states final A;
    events;
    events;
}

fn main() {}
