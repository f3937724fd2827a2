fsm_core::fsm! {
    states parallel All {
        R0 { A0, B0, C0 },
        R1 { A1, B1, C1 },
        R2 { A2, B2, C2 },
        R3 { A3, B3, C3 },
        R4 { A4, B4, C4 },
        R5 { A5, B5, C5 },
        R6 { A6, B6, C6 },
        R7 { A7, B7, C7 },
        R8 { A8, B8, C8 },
        R9 { A9, B9, C9 },
        R10 { A10, B10, C10 },
    }, final End;
    can reach End;

    A0 + E0 => B0; B0 + E0 => C0; C0 + E0 => A0; C0 + Q0 => End;
    A1 + E1 => B1; B1 + E1 => C1; C1 + E1 => A1; C1 + Q1 => End;
    A2 + E2 => B2; B2 + E2 => C2; C2 + E2 => A2; C2 + Q2 => End;
    A3 + E3 => B3; B3 + E3 => C3; C3 + E3 => A3; C3 + Q3 => End;
    A4 + E4 => B4; B4 + E4 => C4; C4 + E4 => A4; C4 + Q4 => End;
    A5 + E5 => B5; B5 + E5 => C5; C5 + E5 => A5; C5 + Q5 => End;
    A6 + E6 => B6; B6 + E6 => C6; C6 + E6 => A6; C6 + Q6 => End;
    A7 + E7 => B7; B7 + E7 => C7; C7 + E7 => A7; C7 + Q7 => End;
    A8 + E8 => B8; B8 + E8 => C8; C8 + E8 => A8; C8 + Q8 => End;
    A9 + E9 => B9; B9 + E9 => C9; C9 + E9 => A9; C9 + Q9 => End;
    A10 + E10 => B10; B10 + E10 => C10; C10 + E10 => A10; C10 + Q10 => End;
}

fn main() {}
