fsm_core::fsm! {
    machine Hero { states A; }
}

fn main() {}
