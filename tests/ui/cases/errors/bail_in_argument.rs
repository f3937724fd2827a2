#[macro_export]
macro_rules! bail {
    ($error:expr) => {
        return Err($error)
    };
}

fsm_core::fsm! {
    error u8;
    states Idle, final Run(id: u8);
    events Go(Option<u8>);
    Idle + Go(id) => Run(match id { Some(id) => id, None => bail!(1) });
}

fn main() {}
