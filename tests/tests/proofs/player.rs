//! What makes a compiled machine follow a run.

use fsm_core::table::StateInfo;
use fsm_reference::World;

pub fn number(name: &str) -> usize {
    name[1..].parse().unwrap()
}

pub fn note_arrivals(world: &World, states: &mut dyn Iterator<Item = StateInfo>) {
    world.arrivals.borrow_mut().extend(states.map(|state| number(state.name())));
}

/// Each option is `[on]` or `[]`.
macro_rules! player {
    (seed $seed:literal cut_rows $cut_rows:tt events [$($event:expr,)*]
     error [$($error:ident)?] clock [$($clock:ident)?] defer [$($defer:ident)?]) => {
        #[allow(unused_imports)]
        use fsm_reference::{Call, Fault, World};

        use crate::player::{note_arrivals, number};

        /// Gives the active leaves after each call to `check`.
        fn play(calls: &[Call], w: &World, check: &mut dyn FnMut(Vec<usize>)) {
            let machine = Machine::new(w);
            $(let machine = when!($error machine.unwrap());)?
            let mut machine = machine;
            for call in calls {
                match *call {
                    Call::New => {}
                    Call::Restart => _ = machine.restart(w),
                    Call::Handle(index) => _ = machine.handle([$($event),*].into_iter().nth(index).unwrap(), w),
                    Call::ClearDeferred => { $(when!($defer machine.clear_deferred());)? }
                    Call::Tick(dt) => { $(_ = when!($clock machine.tick(dt, w));)? }
                }
                check(machine.active_states().map(|leaf| number(leaf.name())).collect());
            }
        }

        #[test]
        fn is_proved_as_searched() {
            crate::check::check($seed, &$cut_rows, play);
        }
    };
}

macro_rules! when {
    (on $then:expr) => {
        $then
    };
}
