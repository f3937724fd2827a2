fsm_core::fsm! {
    states Idle, SkillA, SkillB;
    Idle + ButtonA => SkillA;
    SkillA + ButtonA => SkillB;
    * + Timeout => Idle;
}

fn main() {
    Machine::new_typed().handle(Event::ButtonA);
}
