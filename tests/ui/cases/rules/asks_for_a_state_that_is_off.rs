fsm_core::fsm! {
    states A, final C, #[cfg(false)] B;
    can reach B;
    A + Go => C;
}

fn main() {}
