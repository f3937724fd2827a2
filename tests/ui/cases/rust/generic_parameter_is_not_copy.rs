fsm_core::fsm! {
    machine<T: std::fmt::Display>(name: T);
    states A, final B;
    A + Go => B do println!("{name}");
}

fn main() {}
