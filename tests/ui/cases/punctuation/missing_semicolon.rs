fsm_core::fsm! {
    states Shut, Open;
    Shut + Push => Open;
    Open + Slam => Shut
    Open + Pull => Shut;
}

fn main() {}
