fsm_core::fsm! {
    states Ground, Air;
    Normal + Jump => Air;
    Air + Land => Normal;
    Normal + Trip => Air;
}

fn main() {}
