use fsm_core::fsm;

fsm! {
    machine Picker(x: Option<u32>);
    states Idle, Held(n: u32);
    events Take, Look, Tell, Told(u32), Map;
    Idle + Take => Held({ let Some(n) = x else { return }; n });
    Idle + Look => match if let Some(n) = x { n } else { return } { n => Held(n) };
    Idle + Tell raise Told(match x { Some(n) => n, None => return });
    Idle + Map => Held(x.map_or(0, |n| { if n > 9 { return 9 } n }));
    Held + Told => Idle;
}

fn main() {
    compile_error!("the table only warns");
}
