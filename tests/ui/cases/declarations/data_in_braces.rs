fsm_core::fsm! {
    states A { hp: u32 };
}

fn main() {}
