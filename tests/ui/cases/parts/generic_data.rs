use fsm_core::fsm;

fsm! {
    part Holding<T>(value: &T);
    states Full(item: Option<T> = None);
}

fn main() {}
