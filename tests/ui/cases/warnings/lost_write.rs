fsm_core::fsm! {
    states Counting(n: u32 = 0), final Gone;
    Counting + Quit => Gone;
    Counting + after(1s) => Counting do n += 1;
}

fn main() {
    compile_error!("the table only warns");
}
