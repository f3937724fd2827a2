fsm_core::fsm! {
    machine(name: String);
    states A, final B;
    A + Go if name.is_empty() => B do println!("{name}");
}

fn main() {}
