fsm_core::fsm! {
    machine(x: Option<u32>);
    states Idle, final Held(n: u32);
    Idle + Look => match if let Some(n) = x { n } else { return } { n => Held(n) };
}

fn main() {
    compile_error!("the table only warns");
}
