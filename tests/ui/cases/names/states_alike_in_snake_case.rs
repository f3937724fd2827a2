fsm_core::fsm! {
    states RcvAck, RcvACK;
}

fn main() {}
