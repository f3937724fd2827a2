//! What makes a generated machine a `Subject`. It is compiled for each table, so it leaves all it can to functions.

use std::fmt::Debug;
use std::task::{Context, Poll, Waker};

use fsm_core::table::StateInfo;
use fsm_core::{Cause, Failed, MachineEvent};
use fsm_reference::{Fault, Interruption, Outcome, Token, World, without_prefixes};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// A future that waits has met a fuse. It is dropped, and then the call unwinds as if it had panicked.
pub fn poll_once<T>(call: impl Future<Output = T>) -> T {
    let polled = std::pin::pin!(call).poll(&mut Context::from_waker(Waker::noop()));
    match polled {
        Poll::Ready(value) => value,
        Poll::Pending => std::panic::resume_unwind(Box::new(Interruption)),
    }
}

pub fn reloaded<M: Serialize + DeserializeOwned + Debug>(machine: M, format: usize, world: &World) -> M {
    match format % 3 {
        0 => reloaded_from_json(machine, format, world),
        1 => reloaded_from(ron::to_string(&machine).unwrap(), machine, world, |save| ron::from_str(save).unwrap()),
        _ => {
            let save = postcard::to_stdvec(&machine).unwrap();
            reloaded_from(save, machine, world, |save| postcard::from_bytes(save).unwrap())
        }
    }
}

pub fn reloaded_from_json<M: Serialize + DeserializeOwned + Debug>(machine: M, _format: usize, world: &World) -> M {
    reloaded_from(serde_json::to_string(&machine).unwrap(), machine, world, |save| serde_json::from_str(save).unwrap())
}

fn reloaded_from<M: Serialize + Debug, Save>(save: Save, machine: M, world: &World, load: fn(&Save) -> M) -> M {
    let (json, shown) = (serde_json::to_string(&machine).unwrap(), format!("{machine:?}"));
    println!("  saved as {json}");
    drop(machine);
    world.adopt_loaded_values();
    let loaded = load(&save);
    assert_eq!((serde_json::to_string(&loaded).unwrap(), format!("{loaded:?}")), (json, shown));
    loaded
}

pub fn shown(value: &dyn Debug) -> String {
    format!("{value:?}")
}

pub fn listed<T: Debug>(items: &mut dyn Iterator<Item = T>) -> String {
    let mut list = Vec::new();
    for item in items {
        list.push(shown(&item));
    }
    format!("[{}]", list.join(", "))
}

pub fn data_shown(data: &[(&str, Option<&Token>)]) -> String {
    shown(&std::collections::BTreeMap::from_iter(
        data.iter().filter_map(|&(name, token)| Some((without_prefixes(name), token?))),
    ))
}

pub fn status_shown(variant: &str, data: &[&Token]) -> String {
    format!("{variant} {data:?}")
}

pub fn names_shown(names: &mut dyn Iterator<Item = &'static str>) -> String {
    format!("[{}]", Vec::from_iter(names).join(", "))
}

pub fn state_names(states: &mut dyn Iterator<Item = StateInfo>) -> String {
    names_shown(&mut states.map(|state| state.name()))
}

pub fn place_of(leaf: usize, names: &[&str]) -> usize {
    names.iter().position(|name| without_prefixes(name) == format!("S{leaf}")).unwrap()
}

/// `active`, which a part has got as an argument, once it is seen to agree with the part's `own` answers.
pub fn confirmed<'a, S: PartialEq + Debug>(active: &'a [S], own: &[(S, bool)]) -> &'a [S] {
    own.iter().for_each(|(leaf, is_in)| assert_eq!(active.contains(leaf), *is_in, "the part's `is_in({leaf:?})`"));
    active
}

/// Those of the answers that are true, counted from 1.
pub fn places(answers: &[bool]) -> Vec<usize> {
    (1..=answers.len()).filter(|place| answers[place - 1]).collect()
}

/// Shows a typed call's result on a machine with an `error` line as one without that line would.
pub fn landing<T: Debug, M, E: MachineEvent>(result: Result<T, Failed<M, E, Fault>>) -> Outcome<String> {
    match result.map_err(|failed| failed.cause) {
        Ok(outcome) => Ok(shown(&outcome)),
        Err(Cause::Rejected(rejected)) => Ok(shown(&Err::<(), _>(rejected))),
        Err(Cause::Error(error)) => Err(error),
    }
}

/// Each option is `[on]` or `[]`.
macro_rules! subject {
    ($n:ident $w:ident $parcels:ident events [$($index:literal $event:expr,)*]
     calls [$($leaf:literal $called:literal $wrapper:ident.$method:ident $arguments:tt,)*]
     first $first:ident data [$($datum:ident)*] variants [$($variant:ident { $($field:ident)* })*]
     reload [$($reload:ident)?] awaits $awaits:tt error $error:tt clock [$($clock:ident)?] force [$($force:ident)?]
     history [$($history:ident)?] stack [$($stack:ident)?] defer [$($defer:ident)?] inspect [$($inspect:ident)?]
     status $status:tt drive $drive:tt) => {
        use std::time::Duration;

        use fsm_reference::{Fault, Outcome, Parcel, Token, World};

        use crate::glue::*;
        use crate::subject::{AnyMachine, Maker, Subject};

        /// Runs a call to its end, and gives an `Outcome`.
        macro_rules! run {
            ($call:expr) => { either!($error { finish!($awaits $call) } { Outcome::Ok(finish!($awaits $call)) }) };
        }

        macro_rules! run_typed {
            ($call:expr) => {
                either!($error { landing(finish!($awaits $call)) } { Ok(shown(&finish!($awaits $call))) })
            };
        }

        fn event(index: usize, $n: u32, $parcels: &World) -> Event {
            match index {
                $($index => $event,)*
                _ => unreachable!(),
            }
        }

        pub struct Machines;

        impl Maker for Machines {
            fn start(&self, w: &World) -> Outcome<AnyMachine> { Ok(Box::new(run!(Machine::new(w))?)) }
            fn start_typed(&self, w: &World) -> Outcome<String> { Ok(shown(&run!(Machine::new_typed(w))?)) }
            $(when! { $force
                fn start_in(&self, leaf: usize, w: &World) -> Outcome<Result<AnyMachine, fsm_core::Refused>> {
                    Ok(match run!(Machine::new_in(State::ALL[place_of(leaf, &State::ALL.map(|it| it.name()))], w))? {
                        Ok(machine) => Ok(Box::new(machine)),
                        Err(refused) => Err(refused),
                    })
                }
            })?
        }

        impl Subject for Machine {
            fn is_poisoned(&self) -> bool { self.is_poisoned() }
            fn stop(self: Box<Self>, w: &World) -> Outcome<()> { run!(Machine::stop(*self, w)) }
            fn restart(&mut self, w: &World) -> Outcome<()> { run!(self.restart(w)) }
            fn can(&self, index: usize, n: u32, w: &World) -> bool { self.can(&event(index, n, &World::default()), w) }

            fn handle(&mut self, index: usize, n: u32, w: &World) -> Outcome<bool> {
                either!($drive {
                    let driven: &mut dyn for<'a> fsm_core::drive::Handle<Event, &'a World> = self;
                    either!([$($clock)?] {} { assert!(!driven.tick(Duration::from_secs(1), w).fired()) });
                    Ok(driven.handle(event(index, n, w), w))
                } {
                    run!(self.handle(event(index, n, w), w))
                })
            }

            fn try_handle(&mut self, index: usize, n: u32, w: &World) -> Outcome<Result<(), fsm_core::Reason>> {
                Ok(match run!(self.try_handle(event(index, n, w), w))? {
                    Ok(()) => Ok(()),
                    Err(rejected) => Err(rejected.reason),
                })
            }

            fn call(&mut self, leaf: usize, event: usize, $n: u32, $w: &World) -> Option<Outcome<String>> {
                $(if leaf == $leaf && event == $called {
                    let Ok(wrapper) = machine::$wrapper::<&mut Self>::try_from(self) else { unreachable!() };
                    return Some(run_typed!(wrapper.$method $arguments));
                })*
                None
            }

            fn observe(&self, answer: &mut dyn FnMut(&'static str, String)) {
                answer("active_states", listed(&mut self.active_states()));
                answer("is_finished", shown(&self.is_finished()));
                answer("event_names", listed(&mut self.event_names()));
                answer("state_data", data_shown(&[$((stringify!($datum), self.state_data().$datum)),*]));
                answer("deferred", either!([$($defer)?] { listed(&mut self.deferred()) } { "[]".to_owned() }));
                $(when! { $stack answer("stack", listed(&mut self.stack())); })?
                $(when! { $history answer("history", listed(&mut self.history())); })?
                $(when! { $clock
                    answer("elapsed", shown(&self.elapsed()));
                    answer("ticks", shown(&self.ticks()));
                    answer("time_to_next_timer", shown(&self.time_to_next_timer()));
                })?
                either!($status {
                    answer("status", match self.status() {
                        $(StatusRef::$variant { $($field,)* .. } => {
                            status_shown(stringify!($variant), &[$($field),*])
                        })*
                    })
                } {});
                either!($drive {
                    let driven: &dyn for<'a> fsm_core::drive::Tick<&'a World> = self;
                    assert_eq!(driven.table().rows().len(), Self::TABLE.rows().len());
                    answer("is_finished", shown(&driven.is_finished()));
                    answer("active_names", names_shown(&mut driven.active_names()))
                } {});
            }

            fn rebuilt(self: Box<Self>) -> Option<AnyMachine> {
                either!($status {
                    let rebuilt = either!([$($clock)?] {
                        let elapsed = self.elapsed();
                        Self::from_status(self.into_status(), elapsed)
                    } {
                        Self::from_status(self.into_status())
                    });
                    Some(Box::new(rebuilt.ok()?))
                } {
                    unreachable!()
                })
            }

            $(when! { $clock
                fn tick(&mut self, dt: Duration, w: &World) -> Outcome<bool> {
                    either!($drive {
                        let driven: &mut dyn for<'a> fsm_core::drive::Tick<&'a World> = self;
                        Ok(driven.tick(dt, w).fired())
                    } {
                        Ok(run!(self.tick(dt, w))?.fired())
                    })
                }

                fn tick_typed(&mut self, dt: Duration, w: &World) -> Outcome<String> {
                    let Ok(wrapper) = machine::$first::<&mut Self>::try_from(self) else { unreachable!() };
                    run_typed!(wrapper.tick(dt, w))
                }
            })?
            $(fn reloaded(self: Box<Self>, format: usize, w: &World) -> AnyMachine {
                Box::new($reload(*self, format, w))
            })?
            $(when! { $inspect fn show_to_inspector(&mut self) { $crate::subject::start_inspector(); self.inspect_as("subject") } })?
            $(when! { $defer fn clear_deferred(&mut self) { self.clear_deferred() } })?
            $(when! { $history fn back(&mut self, w: &World) -> Outcome<bool> { run!(self.back(w)) } })?
            $(when! { $force
                fn force(&mut self, leaf: usize, w: &World) -> Outcome<Result<(), fsm_core::Refused>> {
                    run!(self.force(State::ALL[place_of(leaf, &State::ALL.map(|it| it.name()))], w))
                }
            })?
        }
    };
}

/// Lets a repetition depend on an option without using it.
macro_rules! when {
    (on $($then:tt)*) => { $($then)* };
}

/// The first block if an option is on, or else the second.
macro_rules! either {
    ([on] $then:tt $otherwise:tt) => {
        $then
    };
    ([] $then:tt $otherwise:tt) => {
        $otherwise
    };
}

macro_rules! finish {
    ($awaits:tt $call:expr) => {
        either!($awaits { poll_once($call) } { $call })
    };
}
