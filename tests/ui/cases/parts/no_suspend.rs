use fsm_core::fsm;

fsm! {
    part Hurtable(hp: &mut u32);
    states Stunned, final Dead;
    events Hit(u32);
    * + Hit(damage) if damage >= *hp => Dead;
    * + Hit(damage) => push Stunned do *hp -= damage;
    Stunned + after(300ms) => pop;
}

fsm! {
    part Glowing(name: &mut String);
    states Lit, final Out;
    Lit + enter do name.push('*');
    Lit + exit do name.pop();
    Lit + after(1s) => Out;
}

fsm! {
    machine Knight(hp: &mut u32, name: &mut String);
    states Idle, Glow;
    use Hurtable(hp);
    use Glowing(name) as Glow;
    Idle + Go => Glow;
    Glow + done => Idle;
}

fn main() {
    compile_error!("the table only warns");
}
