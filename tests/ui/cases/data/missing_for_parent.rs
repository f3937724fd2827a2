fsm_core::fsm! {
    states Menu, Level(number: u32) { Intro };
    Menu + Skip => Intro;
    * + Quit => Menu;
}

fn main() {}
