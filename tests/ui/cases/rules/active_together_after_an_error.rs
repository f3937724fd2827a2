fsm_core::fsm! {
    machine Hero(is_hard: bool);
    error std::fmt::Error;
    states parallel Alive { Body { Fine, Stunned }, Gun { Ready, Firing } };
    never Firing & Stunned;

    Fine + Hit if is_hard => push Stunned;
    Stunned + enter do Err::<(), _>(std::fmt::Error)? raise Stun;
    Stunned + after(1s) => pop;
    Ready except Stunned + Fire => Firing;
    Firing + Stun => Ready;
}

fn main() {}
