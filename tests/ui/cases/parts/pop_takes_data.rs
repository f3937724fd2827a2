fsm_core::fsm! {
    part Shopping(bought: &mut Vec<String>);
    states Shop(basket: String = String::new()) { Browse, Help };

    * + Enter => push Shop;
    Browse + Ask => Help;
    Help + Leave => pop do bought.push(basket);
}

fsm_core::fsm! {
    machine(bought: &mut Vec<String>);
    states Street;

    use Shopping(bought);
    Browse + Confused => push Help;
}

fn main() {}
