fsm_core::fsm! {
    machine(grab: bool, item: Option<u8>, wall: bool);
    states Normal, final Pickup(id: u8), final Climb;
    Normal + tick if grab => match item { Some(id) => Pickup(id), None => stay };
    Normal + tick if grab && wall => Climb;
}

fn main() {
    compile_error!("the table only warns");
}
