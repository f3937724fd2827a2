fsm_core::fsm! {
    machine Door;
    states Shut, Open;
    * + Push => Open;
    Open + Push => Shut;
}

fn main() {
    Door::new().handle(DoorEvent::Push);
}
