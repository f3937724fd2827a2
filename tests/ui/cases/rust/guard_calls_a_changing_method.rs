struct Dice(u32);

impl Dice {
    fn roll(&mut self) -> u32 {
        self.0 += 1;
        self.0
    }
}

fsm_core::fsm! {
    machine(dice: &mut Dice);
    states A, final B;
    A + Go if dice.roll() > 3 => B;
}

fn main() {}
