fsm_core::fsm! {
    machine Door;
    states Shut, Open;
    Shut + Push -> Open;
    Open + Pull => Shtu;
    Open + Prop => Open if true;
}

fn main() {
    let mut door = Door::new();
    door.handle(DoorEvent::Prop);
    let _: door::Open = Door::new_typed().push();
    assert_eq!(door.state(), DoorState::Open);
}
