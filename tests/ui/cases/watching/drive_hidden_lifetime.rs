struct Commands<'w>(&'w u8);

fsm_core::fsm! {
    #[fsm(drive)]
    machine(_commands: &mut Commands);
    states Idle, final Run;
    Idle + Go => Run;
}

fn main() {}
