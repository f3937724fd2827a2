fsm_core::fsm! {
    machine(opens: &mut u32, log: &mut Vec<u32>);
    states Shut, Open;
    Open + Pull => Shut;
    Shut + Push => Open do *opens += 1; log.push(*opens);
}

fn main() {}
