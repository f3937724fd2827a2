fsm_core::fsm! {
    states Menu, Level { Intro, Boss(hp: u32) };
    Menu + Resume => history Level;
    Intro + Next => Boss(9);
    * + Quit => Menu;
}

fn main() {}
