fsm_core::fsm! {
    machine Hero;
    states Idle, final Gone;
    events input::Button;
    Idle + Jump => Gone;
}

fn main() {}
