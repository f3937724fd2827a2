fsm_core::fsm! {
    states Idle, SkillA, SkillB;
    Idle + ButtonA => SkillA;
    SkillA + ButtonA => SkillB;
    * + Timeout => Idle;
}

fsm_core::fsm! {
    #[fsm(inspect, serde, trace)]
    machine Door;
    states Closed, Open(visitors: u32 = 1);
    Closed + Push => Open;
    Open + after(3s) => Closed;
}

fn main() {
    let skill: machine::SkillB = Machine::new_typed().button_a().button_a();
    let mut door = Door::new();
    door.handle(DoorEvent::Push);
    println!("{} {}", skill.state(), door.state());
}
