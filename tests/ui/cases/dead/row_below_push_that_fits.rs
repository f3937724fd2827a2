fsm_core::fsm! {
    states Alive { Stand, Stunned }, final Dead;
    Stand + Hit => push Stunned;
    Stand + Hit => Dead;
    Stunned + after(1s) => pop;
    Alive + Fall => Dead;
}

fn main() {}
