fsm_core::fsm! {
    states Idle, SkillA, SkillB;
    Idle + ButtonA => SkillA;
    SkillA + ButtonA => SkillB;
    * + Timeout => Idle;
}

fn main() {
    let idle = Machine::new_typed();
    idle.button_a();
    idle.timeout();
}
