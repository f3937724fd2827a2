fsm_core::fsm! {
    #[fsm(drive)]
    async machine;
    states Idle, final Run;
    Idle + Go => Run;
}

fn main() {}
