fsm_core::fsm! {
    machine(found: &mut Vec<u8>);
    states Idle, final Run(id: u8);
    Idle + Go try let Some(id) = found.last_mut() => Run(*id);
}

fn main() {}
