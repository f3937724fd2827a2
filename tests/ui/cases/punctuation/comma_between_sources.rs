fsm_core::fsm! {
    states Shut, Open;
    Shut + Push => Open;
    Shut, Open + Knock do println!("who?");
    Open + Pull => Shut;
}

fn main() {}
