fsm_core::fsm! {
    states A, B;
    never A before B before A;
    A + Go => B;
    B + Go => A;
}

fn main() {}
