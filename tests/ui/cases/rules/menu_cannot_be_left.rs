fsm_core::fsm! {
    states Main, Options, Credits, Thanks;
    can reach Main;

    Main + Select => push Options;
    Options + Back => pop;
    Options + Select => Credits;
    Credits + Select => Thanks;
    Thanks + Back => Credits;
}

fn main() {}
