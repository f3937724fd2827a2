fsm_core::fsm! {
    states Idle, final Run(id: u8);
    Idle + Go if let Ok(id): Result<u8, _> = "1".parse() => Run(id);
}

fn main() {}
