//! Cuts calls short, by a panic or by dropping the future, at the same place in the machine and the reference.
//!
//! Afterwards the machine is poisoned, which only a move may do, or it goes on exactly as the reference does, which
//! keeps each timer and `done` that has not had its turn.

use std::time::Duration;

use fsm_reference::{Chart, Interpreter, Step, World, interruptible};

use crate::subject::Subject;

pub fn check<M: Subject>(chart: &Chart, script: &[Step], seed: u64) {
    let (mut rng, mut steps) = (fastrand::Rng::with_seed(seed), script.iter().copied().enumerate().peekable());
    while steps.peek().is_some() {
        println!("a new machine, to be interrupted");
        let worlds = [World::default(), World::default()];
        let [world, expected] = &worlds;
        let (mut machine, mut reference) = (M::new(world), Interpreter::new(chart, expected));
        for (number, step) in steps.by_ref() {
            let (fuse, is_typed) = (rng.bool().then(|| rng.u32(..4)), rng.u32(..4) == 0);
            println!("  {step:?} with fuse {fuse:?}, typed {is_typed}, in {machine:?}");
            for world in &worlds {
                world.luck.set(number as u64);
                world.fuse.set(fuse);
            }
            let (fired, should_fire) = take(step, is_typed, (&mut machine, world), &mut reference);
            assert_eq!(world.take_log(), expected.take_log(), "the macro's log is on the left");
            assert_eq!(fired, should_fire);
            if machine.is_poisoned() {
                assert!(reference.is_midway, "it was poisoned outside a move");
                drop(machine);
                assert!(world.alive().is_empty(), "a value has leaked");
                break;
            }
            if fired.is_none() {
                worlds.iter().filter(|_| reference.is_midway).for_each(|world| world.forgives_exits.set(true));
                reference.interrupted();
            }
            if M::CAN_BE_SAVED && rng.u32(..4) == 0 {
                machine = machine.reloaded(number, world);
                reference.reloaded();
            }
            let answers = reference.observe();
            machine.observe().into_iter().for_each(|(query, answer)| assert_eq!(answer, answers[query], "{query}"));
        }
    }
}

/// Whether something fired in the machine and in the reference, or `None` for a call that was cut short.
fn take<M: Subject>(
    step: Step,
    is_typed: bool,
    (machine, world): (&mut M, &World),
    reference: &mut Interpreter,
) -> (Option<bool>, Option<bool>) {
    match step {
        Step::Event(event, payload) if is_typed => {
            let leaf = *reference.active_leaves().last().unwrap();
            match interruptible(|| machine.call(leaf, event, payload, world)) {
                Some(None) => (Some(false), Some(false)),
                landed => (
                    landed.flatten().map(|landed| !landed.starts_with("Err")),
                    interruptible(|| reference.handle_typed(event, payload).is_ok()),
                ),
            }
        }
        Step::Event(event, payload) => (
            interruptible(|| machine.handle(event, payload, world)),
            interruptible(|| reference.handle(event, payload).is_ok()),
        ),
        Step::Tick(millis) => {
            let dt = Duration::from_millis(millis);
            (interruptible(|| machine.tick(dt, world)), interruptible(|| reference.tick(dt)))
        }
        Step::Back => (interruptible(|| machine.back(world)), interruptible(|| reference.back())),
        Step::Force(leaf) => match interruptible(|| machine.force(leaf, world).is_ok()) {
            Some(false) => (Some(false), Some(false)),
            forced => (forced, interruptible(|| reference.force(leaf)).map(|()| true)),
        },
        Step::Restart | Step::StartIn(_) => (Some(false), Some(false)),
    }
}
