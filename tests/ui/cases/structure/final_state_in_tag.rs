fsm_core::fsm! {
    states Stand, final Rest;
    tag Still = Stand | Rest;
    Still + Shove => Rest;
}

fn main() {}
