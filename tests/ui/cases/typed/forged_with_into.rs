fsm_core::fsm! {
    states Idle, SkillA, SkillB;
    Idle + ButtonA => SkillA;
    SkillA + ButtonA => SkillB;
    * + Timeout => Idle;
}

fn main() {
    let _: machine::SkillB = Machine::new().into();
}
