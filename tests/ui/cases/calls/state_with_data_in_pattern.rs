fsm_core::fsm! {
    machine Hero;
    states Alive(hp: u32 = 9) { Idle, Chase(target: u32) };
    Idle + See => Chase(7);
    Chase + Lose => Idle;
}

fn main() {
    let _ = matches!(Hero::new().state(), HeroState::Chase(_target));
}
