fsm_core::fsm! {
    states Idle, final Gone;
    events Go, Wave;
    Idle + Go => Gone;
}

fn main() {
    compile_error!("the table only warns");
}
