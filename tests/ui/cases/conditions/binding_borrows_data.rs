fsm_core::fsm! {
    states Idle(ids: Vec<u8> = Vec::new()), final Run(id: u8);
    Idle + Go if let Some(id) = ids.first() => Run(*id);
}

fn main() {}
