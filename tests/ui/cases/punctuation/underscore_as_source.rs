fsm_core::fsm! {
    states Shut, Open;
    Shut + Push => Open;
    _ + Lock => Shut;
    Open + Pull => Shut;
}

fn main() {}
