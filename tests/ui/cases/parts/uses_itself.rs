use fsm_core::fsm;

fsm! {
    part Again;
    states A;
    use Again as A;
}

fn main() {}
