fsm_core::fsm! {
    events Open, #[fsm(exhaustive)] Close;
    states Down, Up;

    Down + Open => Up;
    Up + Close => Down;
    Down + * => reject;
}

fn main() {}
