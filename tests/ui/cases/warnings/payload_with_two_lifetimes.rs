fsm_core::fsm! {
    states Idle, final Shown;
    events Draw(&mut std::fmt::Formatter<'_>);
    Idle + Draw => Shown;
}

fn main() {
    compile_error!("the table only warns");
}
