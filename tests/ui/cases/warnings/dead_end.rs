fsm_core::fsm! {
    states Idle, Stuck;
    Idle + Go => Stuck;
}

fn main() {
    compile_error!("the table only warns");
}
