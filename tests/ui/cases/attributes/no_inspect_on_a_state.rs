fsm_core::fsm! {
    states #[fsm(no_inspect)] final Login(password: String = String::new());
}

fn main() {}
