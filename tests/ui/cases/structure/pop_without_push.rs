fsm_core::fsm! {
    states Menu { Page };
    Page + Back => pop;
}

fn main() {}
