fsm_core::fsm! {
    states Idle, final Run;
    Idle + Go try std::future::ready(true).await => Run;
}

fn main() {}
