fsm_core::fsm! {
    states Off, On;
    initial Off;
}

fn main() {}
