fsm_core::fsm! {
    machine(ok: bool);
    states Idle, final Pinged;
    Idle + after(30s) => match ok { true => Pinged, false => stay };
}

fn main() {
    compile_error!("the table only warns");
}
