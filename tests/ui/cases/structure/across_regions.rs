fsm_core::fsm! {
    states parallel Body { Legs { Stand }, Gun { Ready, Cooling } };
    Stand + Fire => Cooling;
    Body + Reset => Body;
}

fn main() {}
