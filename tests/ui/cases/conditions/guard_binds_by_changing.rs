fsm_core::fsm! {
    machine(found: &mut Vec<u8>);
    states Idle, final Run(id: u8);
    Idle + Go if let Some(id) = found.pop() => Run(id);
}

fn main() {}
