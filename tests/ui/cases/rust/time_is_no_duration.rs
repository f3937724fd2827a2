struct Body {
    hp: u32,
}

fsm_core::fsm! {
    machine(body: &mut Body);
    states A, B, final C;
    A + Next => B;
    B + Next => C;
    A + after(body.hp) => C;
}

fn main() {}
