use fsm_core::fsm;

fsm! {
    part Looking(count: u8);
    states Seen;
    * + Look => match count { 0 => stay, 1 => Seen };
}

fn main() {}
