async fn ready() -> bool {
    true
}

fsm_core::fsm! {
    async machine;
    states A, final B;
    A + Go if ready().await => B;
}

fn main() {}
