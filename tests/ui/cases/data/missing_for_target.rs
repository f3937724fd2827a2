fsm_core::fsm! {
    states Menu, final Level(number: u32);
    Menu + Start => Level;
}

fn main() {}
