fsm_core::fsm! {
    states Shut, Open;
    Shut + Push => Open;
    Open + Knock do println!("who?")
    * + Reset => Shut;
    Open + Pull => Shut;
}

fn main() {}
