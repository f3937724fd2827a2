fsm_core::fsm! {
    states Menu, Gun { Ready };
    Menu + Open => push Ready;
    * + Quit => Menu;
}

fn main() {}
