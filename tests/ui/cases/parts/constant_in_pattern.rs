use fsm_core::fsm;

#[allow(non_upper_case_globals)]
const space: u8 = 32;

fsm! {
    part Typing;
    events Key(u8);
    * + Key(space) => stay;
}

fn main() {}
