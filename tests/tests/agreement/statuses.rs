//! Now and then takes a machine apart and builds it again from its status. It must keep its leaves and data, and go
//! on as the reference does.

use fsm_reference::{Tally, World};

use crate::check::Case;
use crate::scripts::Run;
use crate::subject::AnyMachine;

pub fn check(case: &Case) -> Tally {
    println!("a new machine, to be rebuilt");
    let worlds = &<[World; 2]>::default();
    worlds.iter().for_each(|world| world.forgives_timer_order.set(true));
    let mut run = Run::new(case, worlds);
    for (number, &step) in case.script.iter().enumerate() {
        run = run.step(step, number);
        run.compare();
        if (number as u64 + case.seed).is_multiple_of(6) {
            println!("  rebuilt from {:?}", run.machine);
            let (before, leaves) = (leaves_and_data(&run.machine), run.reference.active_leaves());
            let Some(rebuilt) = run.machine.rebuilt() else {
                assert!(leaves.iter().any(|&leaf| case.chart.has_stack_around(leaf)), "refused without a stack");
                assert!(worlds[0].alive().is_empty(), "a value has leaked");
                return run.reference.tally;
            };
            assert_eq!(leaves_and_data(&rebuilt), before);
            run.machine = rebuilt;
            run.reference.rebuild_from_status();
            if case.has("serde") {
                run.machine = run.machine.reloaded(number, &worlds[0]);
            }
            run.compare();
        }
    }
    run.reference.tally
}

fn leaves_and_data(machine: &AnyMachine) -> Vec<(&'static str, String)> {
    machine.answers().into_iter().filter(|(query, _)| ["active_states", "state_data"].contains(query)).collect()
}
