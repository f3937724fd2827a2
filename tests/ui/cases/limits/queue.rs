fsm_core::fsm! {
    states A, final B;
    A + E0 raise E1 raise E1;
    A + E1 raise E2 raise E2;
    A + E2 raise E3 raise E3;
    A + E3 raise E4 raise E4;
    A + E4 raise E5 raise E5;
    A + E5 raise E6 raise E6;
    A + E6 raise E7 raise E7;
    A + E7 raise E8 raise E8;
    A + E8 raise E9 raise E9;
    A + E9 raise E10 raise E10;
    A + E10 raise E11 raise E11;
    A + E11 raise E12 raise E12;
    A + E12 raise E13 raise E13;
    A + E13 => B;
}

fn main() {}
