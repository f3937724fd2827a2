fsm_core::fsm! {
    states Idle, final Gone;
    events Hit(u32);
    Idle + Hit(damage) => Gone;
}

fn main() {
    compile_error!("the table only warns");
}
