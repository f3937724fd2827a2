fsm_core::fsm! {
    states Shut, Open;
    Shut + Push => Open;
    Shut + Kick -> Open;
    Open + Pull => Shut;
}

fn main() {}
