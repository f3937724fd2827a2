use fsm_core::fsm;

fsm! {
    part Looking(names: &[String]);
    * + Look if let Some(first) = names.first() do println!("{first}");
}

fn main() {}
