//! Until a timer waits or a tick's round has work to do, many short ticks must do what one long one does.

use std::time::Duration;

use fsm_reference::{Step, World};

use crate::check::{Case, set_luck};

pub fn check(case: &Case) {
    let (for_whole, for_split) = (&<[World; 2]>::default(), &<[World; 2]>::default());
    let ((mut whole, _), (mut split, mut reference)) = (case.start(for_whole), case.start(for_split));
    for (number, &step) in case.script.iter().enumerate() {
        set_luck(for_whole, number as u64);
        set_luck(for_split, number as u64);
        let errors = match step {
            Step::Event(event, payload) => {
                _ = reference.handle(event, payload);
                (whole.handle(event, payload, &for_whole[0]).err(), split.handle(event, payload, &for_split[0]).err())
            }
            Step::Tick(millis) => {
                let dt = Duration::from_millis(millis);
                // The reference counts whole milliseconds. Nothing falls due between these multiples of five.
                (0..=millis / 5).for_each(|part| _ = reference.tick(Duration::from_millis(5 * part.min(1))));
                let parts = [dt / 7, dt / 3, Duration::ZERO, dt - dt / 7 - dt / 3];
                let errors = parts.map(|part| split.tick(part, &for_split[0]).err());
                (whole.tick(dt, &for_whole[0]).err(), errors.into_iter().flatten().next())
            }
            _ => continue,
        };
        if reference.has_waited {
            return;
        }
        let [whole, split] = [(&whole, &for_whole[0]), (&split, &for_split[0])].map(|(machine, world)| {
            let mut answers = machine.answers();
            answers.retain(|&(query, _)| query != "ticks");
            (world.take_log(), answers)
        });
        assert_eq!((whole, errors.0), (split, errors.1), "splitting the ticks changed step {number}");
    }
}
