use fsm_core::fsm;

fsm! {
    part Deaf;
    * + * => stay;
}

fn main() {}
