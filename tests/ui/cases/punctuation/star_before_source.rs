fsm_core::fsm! {
    states Shut, Open;
    Shut + Push => Open;
    *Shut + Lift => Open;
    Open + Pull => Shut;
}

fn main() {}
