fsm_core::fsm! {
    states A, final B;
    A + Go if self.previous().is_some() => B;
}

fn main() {}
