#[allow(non_upper_case_globals)]
const escape: u8 = 27;

fsm_core::fsm! {
    events Key(u8);
    states A, B;
    can reach B;
    A + Key(escape) => B;
    B + Key => A;
}

fn main() {}
