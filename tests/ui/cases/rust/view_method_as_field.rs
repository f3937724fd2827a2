fsm_core::fsm! {
    machine Client(limit: u32);
    states Dialing(tries: u32 = 0), final Gone;
    Dialing + Quit => Gone;
    Dialing + Lost if self.ticks > 3 => Gone;
}

fn main() {}
