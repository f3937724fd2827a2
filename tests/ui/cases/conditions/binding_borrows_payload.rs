fsm_core::fsm! {
    states Idle, final Run(id: u8);
    events Go(Vec<u8>);
    Idle + Go(ids) if let Some(id) = ids.first() => Run(*id);
}

fn main() {}
