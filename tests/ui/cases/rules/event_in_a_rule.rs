fsm_core::fsm! {
    machine;
    states Cart, Paid, final Shipped;

    never Shipped before Pay;

    Cart + Pay => Paid;
    Paid + Ship => Shipped;
}

fn main() {}
