struct Body;

fsm_core::fsm! {
    #[fsm(allow(dead_end))]
    machine;
    states parallel P { Left, Right };
    events Give(Body);
    Left + Give(body) do drop(body);
    Right + Give(body) do drop(body);
}

fn main() {}
