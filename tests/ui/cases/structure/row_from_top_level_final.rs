fsm_core::fsm! {
    states Alive, final Dead;
    Alive + Hit => Dead;
    Dead + Revive => Alive;
}

fn main() {}
