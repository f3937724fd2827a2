fsm_core::fsm! {
    states A, final B;
    events Code(u32);
    A + Code(code: u32) if code > 0 => B;
}

fn main() {}
