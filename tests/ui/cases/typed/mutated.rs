fsm_core::fsm! {
    states Idle, SkillA, SkillB;
    Idle + ButtonA => SkillA;
    SkillA + ButtonA => SkillB;
    * + Timeout => Idle;
}

fn main() {
    let mut idle = Machine::new_typed();
    idle.handle(Event::ButtonA);
}
