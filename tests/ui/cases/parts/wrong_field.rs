use fsm_core::fsm;

fsm! {
    part Typing;
    events Key { code: u8 };
    * + Key { kode: 3 } => stay;
}

fn main() {}
