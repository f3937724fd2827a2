fsm_core::fsm! {
    states Idle, final Run(id: u8);
    events Go(Option<u16>);
    Idle + Go(id) if let Some(id) = id => Run(id) do missing(id);
}

fn main() {}
