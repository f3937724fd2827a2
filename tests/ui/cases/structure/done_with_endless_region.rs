fsm_core::fsm! {
    states parallel Body { Legs { Stand, final Rest }, Gun }, final Dead;
    Stand + Sit => Rest;
    Body + done => Dead;
}

fn main() {}
