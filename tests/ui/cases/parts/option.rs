use fsm_core::fsm;

fsm! {
    #[fsm(serde)]
    part Saved;
    * + Go => stay;
}

fn main() {}
