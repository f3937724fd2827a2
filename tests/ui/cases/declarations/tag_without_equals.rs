fsm_core::fsm! {
    states A;
    tag T A;
}

fn main() {}
