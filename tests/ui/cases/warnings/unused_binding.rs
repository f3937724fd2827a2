fsm_core::fsm! {
    machine(armed: bool);
    states Idle, final Gone;
    events Hit(u32);
    Idle + Hit(damage) if armed => Gone;
}

fn main() {
    compile_error!("the table only warns");
}
