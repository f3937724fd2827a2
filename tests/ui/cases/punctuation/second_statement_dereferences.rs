fsm_core::fsm! {
    machine(opens: &mut u32, log: &mut Vec<u32>);
    states Shut, Open;
    Open + Pull => Shut;
    Shut + Push => Open do log.clear(); *opens += 1;
}

fn main() {}
