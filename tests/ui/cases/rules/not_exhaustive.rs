fsm_core::fsm! {
    #[fsm(exhaustive)]
    machine Link(is_valid: bool);
    states Down, Busy { Dialing, Greeting }, Up;

    Down + Open => Dialing;
    Down + * => reject;
    Dialing + Ack => Greeting;
    Greeting + Ack if is_valid => Up;
    Busy | Up + Close => Down;
}

fn main() {}
