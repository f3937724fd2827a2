fsm_core::fsm! {
    machine(found: &mut Vec<u8>);
    states Idle, final Run;
    Idle + Go => Run;
    Idle + enter if let Some(id) = found.first() do println!("{id}");
}

fn main() {}
