//! The option `drive`.

use std::fmt::Write;

use fsm_core::drive::{Handle, Tick};
use fsm_core::fsm;

use crate::ms;

fsm! {
    #[fsm(drive)]
    machine Lamp;
    states Off, On;
    Off + Press => On;
    On + Press => Off;
}

#[test]
fn a_machine_without_time_or_parameters_is_driven_with_a_unit() {
    let lamp: &mut dyn Handle<LampEvent, ()> = &mut Lamp::new();
    assert!(lamp.handle(LampEvent::Press, ()) && !lamp.tick(ms(5), ()).fired() && !lamp.is_finished());
    assert_eq!((lamp.table().name(), Vec::from_iter(lamp.active_names())), ("Lamp", vec!["On"]));
}

struct Commands<'w, 's>(&'w mut u32, &'s str);

fsm! {
    #[fsm(drive)]
    machine Scribe<N: Into<u32> + Copy>(out: &mut impl Write, commands: &mut Commands<'_, '_>, step: N);
    states parallel Busy { Hand, Eye }, final Done;
    events Say(&str);
    Hand + Say(text) do write!(out, "{}{text}", commands.1).unwrap();
    Busy + after(1s) => Done do *commands.0 += step.into();
}

#[test]
fn several_parameters_come_as_a_tuple_whatever_their_types() {
    type Args<'a, 'w> = (&'a mut String, &'a mut Commands<'w, 'static>, u8);
    let mut scribe: Box<dyn for<'a, 'w> Handle<ScribeEvent<'a>, Args<'a, 'w>>> = Box::new(Scribe::default());
    let (mut out, mut count) = (String::new(), 0);
    let commands = &mut Commands(&mut count, "> ");
    assert!(scribe.active_names().eq(["Hand", "Eye"]));
    scribe.handle(ScribeEvent::Say("hi"), (&mut out, commands, 2));
    assert!(Tick::tick(&mut *scribe, ms(1000), (&mut out, commands, 2)).fired());
    assert_eq!((out.as_str(), count), ("> hi", 2));
}
