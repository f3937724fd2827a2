fsm_core::fsm! {
    states Home, Lost, Beyond;
    Lost + Go => Beyond;
    * + Back => Home;
    Home + Go => Beyond;
}

fn main() {}
