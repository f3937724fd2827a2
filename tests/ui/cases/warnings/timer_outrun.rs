fsm_core::fsm! {
    states Idle, final Early, final Late;
    Idle + after(1s) => Early;
    Idle + after(2s) => Late;
}

fn main() {
    compile_error!("the table only warns");
}
