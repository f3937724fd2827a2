macro_rules! or_return {
    ($value:expr) => {
        match $value {
            Some(value) => value,
            None => return,
        }
    };
}

fsm_core::fsm! {
    machine Gate(role: Option<u8>);
    states Idle, Checking, final Admin, final Guest;

    never Checking;

    Idle + Submit => Checking;
    Checking + done => match or_return!(role) { 0 => Admin, _ => Guest };
}

fn main() {}
