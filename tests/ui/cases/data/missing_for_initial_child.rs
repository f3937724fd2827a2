fsm_core::fsm! {
    states Menu, Shop { Counter(gold: u32) };
    Menu + Browse => Shop;
    * + Quit => Menu;
}

fn main() {}
