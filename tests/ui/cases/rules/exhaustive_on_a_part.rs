fsm_core::fsm! {
    #[fsm(exhaustive)]
    part Lamp;
    states Off, On;

    Off + Switch => On;
    On + Switch => Off;
}

fn main() {}
