fsm_core::fsm! {
    states Legs { Stand, final Rest };
    Stand + Sit => Rest;
    Rest + Wake => Stand;
}

fn main() {}
