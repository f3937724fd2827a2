fsm_core::fsm! {
    states Idle, final Run(id: u8);
    Idle + Go if let Some(id) => Run(id);
}

fn main() {}
