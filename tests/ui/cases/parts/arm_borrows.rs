use fsm_core::fsm;

fsm! {
    part Looking(names: &mut Vec<String>);
    states Seen;
    * + Look => match names.first() { Some(first) => Seen do println!("{first}"), None => stay };
}

fn main() {}
