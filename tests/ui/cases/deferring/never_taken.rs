fsm_core::fsm! {
    states Dialing, Up;
    Dialing + Sned => defer;
    Dialing + Ack => Up;
    Up + Send => Dialing;
}

fn main() {
    compile_error!("the table only warns");
}
