fsm_core::fsm! {
    states Gun { Ready }, final Dead;
    Gun + done => Dead;
}

fn main() {}
