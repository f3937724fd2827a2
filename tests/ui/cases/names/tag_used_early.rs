fsm_core::fsm! {
    states final A;
    tag Early = Late;
    tag Late = A;
}

fn main() {}
