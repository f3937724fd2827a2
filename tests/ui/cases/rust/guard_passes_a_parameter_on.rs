fn roll(dice: &mut u32) -> u32 {
    *dice += 1;
    *dice
}

fsm_core::fsm! {
    machine(dice: &mut u32);
    states A, final B;
    A + Go if roll(dice) > 3 => B;
}

fn main() {}
