fsm_core::fsm! {
    machine(x: Option<u32>);
    states Idle, final Gone;
    events Tell, Told(u32);
    Idle + Tell raise Told(match x { Some(n) => n, None => return });
    Idle + Told => Gone;
}

fn main() {
    compile_error!("the table only warns");
}
