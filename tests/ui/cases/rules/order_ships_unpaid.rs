fsm_core::fsm! {
    states Cart, Ordered, Paid, final Shipped;
    never Shipped before Paid;

    Cart + Checkout => Ordered;
    Ordered + Pay => Paid;
    Ordered | Paid + Ship => Shipped;
}

fn main() {}
