fsm_core::fsm! {
    states Idle, final Hurt, final Dead;
    events Hit(u8);
    Idle + Hit(10..) => Hurt;
    Idle + Hit(50..) => Dead;
}

fn main() {
    compile_error!("the table only warns");
}
