fsm_core::fsm! {
    machine(extra: u32);
    states A, final B;
    A + after(self.elapsed()) => B;
}

fn main() {}
