fsm_core::fsm! {
    machine(x: Option<u32>);
    states Idle, final Held(n: u32);
    Idle + Take => Held({ let Some(n) = x else { return }; n });
}

fn main() {
    compile_error!("the table only warns");
}
