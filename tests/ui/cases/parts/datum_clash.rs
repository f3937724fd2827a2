use fsm_core::fsm;

fsm! {
    part Counting;
    states Count(hp: u8 = 0);
    Count + Go => Count;
}

fsm! {
    machine Knight(hp: &mut u32, name: &mut String);
    states Idle;
    use Counting;
    Idle + Go => Count;
}

fn main() {}
