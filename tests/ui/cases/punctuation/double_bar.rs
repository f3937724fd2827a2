fsm_core::fsm! {
    states Shut, Open;
    Shut + Push => Open;
    Open + Wind || Slam => Shut;
    Open + Pull => Shut;
}

fn main() {}
