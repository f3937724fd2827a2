//! What the feature `defmt` logs.

#![no_std]
#![no_main]

use {cortex_m as _, defmt_semihosting as _};

/// It cannot be logged.
struct Key;

#[derive(defmt::Format)]
struct Stuck;

fsm_core::fsm! {
    machine Door;
    events Push, Unlock(Key);
    states Shut { Locked, Closed }, Open;

    Locked + Unlock => Closed;
    Closed + Push => Open;
    Open + Push => Shut;
}

// Its states have names that the door has too.
fsm_core::fsm! {
    machine Valve;
    error Stuck;
    #[derive(defmt::Format)]
    events Turn(u8);
    states Closed, Open;

    Closed + Turn(0) => reject(Stuck);
    Closed + Turn => Open;
    Open + Turn => Closed;
}

#[cortex_m_rt::entry]
fn main() -> ! {
    let mut door = Door::new();
    defmt::info!("{} in {}", door.state(), DoorGroup::Shut);
    defmt::info!("{} and {}", DoorEvent::Unlock(Key), ValveEvent::Turn(7));
    defmt::info!("{}", door.try_handle(DoorEvent::Push));
    if let Ok(valve) = Valve::new_typed() {
        defmt::info!("{}: {}", valve.state(), valve.turn(0).err());
    }
    firmware::finish()
}
