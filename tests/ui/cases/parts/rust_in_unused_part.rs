use fsm_core::fsm;

fsm! {
    part Attack(log: &mut Vec<u32>, damage: u32);
    states Windup, Strike, final Over;
    Windup + after(1s) => Strike do log.push(damag);
    Strike + after(1s) => Over do log.push(damage + 1);
}

fn main() {}
