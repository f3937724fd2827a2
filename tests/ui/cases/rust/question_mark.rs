fsm_core::fsm! {
    machine Client(limit: u32);
    states Dialing(tries: u32 = 0), final Gone;
    Dialing + Quit => Gone;
    Dialing + Poll do std::fs::remove_file("lock")?;
}

fn main() {}
