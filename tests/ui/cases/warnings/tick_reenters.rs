fsm_core::fsm! {
    machine(hurt: bool);
    states Idle, Hurt;
    * + tick if hurt => Hurt;
    Hurt + Heal => Idle;
}

fn main() {
    compile_error!("the table only warns");
}
