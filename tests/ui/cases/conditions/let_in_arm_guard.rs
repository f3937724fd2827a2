fsm_core::fsm! {
    states Idle, final Run(id: u8);
    Idle + Go => match 1 { _ if let Some(id) = Some(1) => Run(id), _ => stay };
}

fn main() {}
