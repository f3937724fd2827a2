use fsm_core::fsm;

fsm! {
    part Watching;
    * + transition do ();
}

fn main() {}
