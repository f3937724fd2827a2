struct Text;

fsm_core::fsm! {
    #[fsm(allow(dead_end))]
    states parallel Both { A, B };
    events Say(Text), Go;
    A + Say => defer;
    B + Say(text) do drop(text);
    Both + Go => Both;
}

fn main() {}
