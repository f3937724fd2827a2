fsm_core::fsm! {
    #[derive(serde::Serialize)]
    machine;
    states final Idle;
}

fn main() {}
