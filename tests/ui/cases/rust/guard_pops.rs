fsm_core::fsm! {
    machine(inputs: &mut Vec<u8>);
    states A, final B;
    A + Go if inputs.pop().is_some() => B;
}

fn main() {}
