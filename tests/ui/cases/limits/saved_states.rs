fsm_core::fsm! {
    #[fsm(stack = 200)]
    machine;
    states P { A };
    P + Outer => push P;
    A + Inner => push A;
    * + Back => pop;
}

fn main() {}
