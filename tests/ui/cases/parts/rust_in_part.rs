use fsm_core::fsm;

fsm! {
    part Attack(log: &mut Vec<u32>, damage: u32);
    states Windup, Strike, final Over;
    Windup + after(1s) => Strike do log[0] = "damage";
    Strike + after(1s) => Over do log.push(damage + 1);
}

fsm! {
    machine Wolf(log: &mut Vec<u32>);
    states Idle, Bite;
    use Attack(log, 1) as Bite;
    Idle + See => Bite;
    Bite + done => Idle;
}

fsm! {
    machine Bear(log: &mut Vec<u32>);
    states Idle, Bite;
    use Attack(log, 1) as Bite;
    Idle + See => Bite;
    Bite + done => Idle;
}

fn main() {
    let mut log = Vec::new();
    Wolf::new(&mut log).handle(WolfEvent::See, &mut log);
    let _ = WolfState::BiteWindup;
}
