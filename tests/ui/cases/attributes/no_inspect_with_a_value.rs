fsm_core::fsm! {
    states final Login(#[fsm(no_inspect = true)] password: String = String::new());
}

fn main() {}
