fsm_core::fsm! {
    machine Client(limit: u32);
    states Dialing(tries: u32 = 0), final Gone;
    Dialing + Quit => Gone;
    Dialing + tick if 2.0 * dt.as_secs_f32() > 1.0 => Gone;
}

fn main() {}
