//! Cuts calls short, by a panic or by dropping the future, at the same place in the machine and the reference.
//!
//! Afterwards the machine is poisoned, which only a move may do, or it goes on exactly as the reference does, which
//! keeps each timer and `done` that has not had its turn, and the kept events.

use std::time::Duration;

use fsm_reference::{Interpreter, Outcome, Step, Tally, World, interruptible};

use crate::check::{Case, compare, compare_logs, set_luck};
use crate::subject::AnyMachine;
use crate::tally;

/// Whether something fired, or `None` for a call that was cut short.
type Ending = Option<Outcome<bool>>;

pub fn check(case: &Case) -> Tally {
    let (mut rng, mut steps) =
        (fastrand::Rng::with_seed(case.seed), case.script.iter().copied().enumerate().peekable());
    let mut total = Tally::new();
    while steps.peek().is_some() {
        println!("a new machine, to be interrupted");
        let worlds = &<[World; 2]>::default();
        let (world, (mut machine, mut reference)) = (&worlds[0], case.start(worlds));
        let mut is_unsettled = false;
        for (number, step) in steps.by_ref() {
            let (fuse, is_typed) = (rng.bool().then(|| rng.u32(..4)), rng.u32(..4) == 0);
            println!("  {step:?} with fuse {fuse:?}, typed {is_typed}, in {machine:?}");
            set_luck(worlds, number as u64);
            worlds.iter().for_each(|world| world.fuse.set(fuse));
            if let (Step::Event(event, payload), true) = (step, is_typed && is_unsettled) {
                // The rules leave open whether this call has rounds. It must not panic for want of an outcome.
                interruptible(|| machine.call(*reference.active_leaves().last().unwrap(), event, payload, world));
                break;
            }
            let (ending, expected) = take(step, is_typed, (&mut machine, world), &mut reference);
            compare_logs(worlds);
            assert_eq!(ending, expected);
            if machine.is_poisoned() {
                assert!(reference.is_midway, "it was poisoned outside a move");
                drop(machine);
                assert!(world.alive().is_empty() && world.parcels().is_empty(), "a value has leaked");
                break;
            }
            if ending.is_none() {
                worlds.iter().filter(|_| reference.is_midway).for_each(|world| world.forgives_exits.set(true));
                reference.interrupted();
                reference.count_if(reference.keeps_events(), "defer: cut short with kept events");
                is_unsettled = case.chart.rows.iter().any(|row| row.defers());
            } else if matches!((step, &ending), (Step::Event(..), Some(Ok(_)))) && !is_typed {
                is_unsettled = false;
            }
            if case.has("serde") && rng.u32(..4) == 0 {
                machine = machine.reloaded(number, world);
                reference.reloaded();
            }
            compare(&machine, &reference, worlds);
        }
        tally::add(&mut total, reference.tally);
    }
    total
}

/// How a step ends in the machine, and in the reference.
fn take(
    step: Step,
    is_typed: bool,
    (machine, world): (&mut AnyMachine, &World),
    reference: &mut Interpreter,
) -> (Ending, Ending) {
    let skipped = (Some(Ok(false)), Some(Ok(false)));
    match step {
        Step::Event(event, payload) if is_typed => {
            let leaf = *reference.active_leaves().last().unwrap();
            match interruptible(|| machine.call(leaf, event, payload, world)) {
                Some(None) => skipped,
                landed => (
                    landed.flatten().map(|landed| Ok(!landed?.starts_with("Err"))),
                    interruptible(|| Ok(reference.handle_typed(event, payload)?.is_ok())),
                ),
            }
        }
        Step::Event(event, payload) => (
            interruptible(|| machine.handle(event, payload, world)),
            interruptible(|| Ok(reference.handle(event, payload)?.is_ok())),
        ),
        Step::Tick(millis) => {
            let dt = Duration::from_millis(millis);
            (interruptible(|| machine.tick(dt, world)), interruptible(|| reference.tick(dt)))
        }
        Step::Back => (interruptible(|| machine.back(world)), interruptible(|| reference.back())),
        Step::Force(leaf) => match interruptible(|| Ok(machine.force(leaf, world)?.is_ok())) {
            Some(Ok(false)) => skipped,
            forced => (forced, interruptible(|| reference.force(leaf).map(|()| true))),
        },
        Step::Restart | Step::StartIn(_) | Step::ClearDeferred => skipped,
    }
}
