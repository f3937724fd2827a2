fsm_core::fsm! {
    async machine(found: &mut Vec<u8>);
    states Idle, final Run(id: u8);
    Idle + Go try let Some(id) = std::future::ready(found.first()).await => Run(*id);
}

fn main() {}
