fsm_core::fsm! {
    #[fsm(exhaustive)]
    machine;
    states Off, final On;
    events Switch(bool);

    Off + Switch(true) => On;
    Off + Switch(false) => stay;
}

fn main() {}
