fsm_core::fsm! {
    states final A(n: u32 = self.ticks());
}

fn main() {}
