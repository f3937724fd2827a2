fsm_core::fsm! {
    states Typing(keys: Vec<u8> = vec![]), final Gone;
    Typing + Quit => Gone;
    Typing + Key => Typing do keys.push(1);
}

fn main() {
    compile_error!("the table only warns");
}
