async fn ready() -> bool {
    true
}

fsm_core::fsm! {
    states A, final B;
    A + Go => B do ready().await;
}

fn main() {}
