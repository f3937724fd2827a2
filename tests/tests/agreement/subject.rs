//! One interface to every generated machine.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use fsm_core::{Reason, Refused};
use fsm_reference::{Interruption, World};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// States are given by their numbers in the chart. A script never uses an option that its chart lacks.
pub trait Subject: Debug + Sized {
    const CAN_BE_SAVED: bool = false;

    fn new(world: &World) -> Self;
    fn is_poisoned(&self) -> bool;
    fn stop(self, world: &World);
    fn restart(&mut self, world: &World);
    fn can(&self, event: usize, payload: u32, world: &World) -> bool;
    fn handle(&mut self, event: usize, payload: u32, world: &World) -> bool;
    fn try_handle(&mut self, event: usize, payload: u32, world: &World) -> Result<(), Reason>;
    /// What the typed method returns, as `Debug` shows it; `None` if there is no such method.
    fn call(&mut self, leaf: usize, event: usize, payload: u32, world: &World) -> Option<String>;
    fn observe(&self) -> BTreeMap<&'static str, String>;

    /// Saved, dropped and loaded again, if it can be saved.
    fn reloaded(self, _format: usize, _: &World) -> Self {
        self
    }
    fn show_to_inspector(&mut self) {}
    fn tick(&mut self, _: Duration, _: &World) -> bool {
        unreachable!()
    }

    fn force(&mut self, _: usize, _: &World) -> Result<(), Refused> {
        unreachable!()
    }

    fn new_in(_: usize, _: &World) -> Result<Self, Refused> {
        unreachable!()
    }

    fn back(&mut self, _: &World) -> bool {
        unreachable!()
    }
}

/// A future that waits has met a fuse. It is dropped, and then the call unwinds as if it had panicked.
pub fn poll_once<T>(call: impl Future<Output = T>) -> T {
    let polled = std::pin::pin!(call).poll(&mut Context::from_waker(Waker::noop()));
    match polled {
        Poll::Ready(value) => value,
        Poll::Pending => std::panic::resume_unwind(Box::new(Interruption)),
    }
}

pub fn reloaded<M: Serialize + DeserializeOwned + Debug>(machine: M, format: usize, world: &World) -> M {
    let (json, ron) = (serde_json::to_string(&machine).unwrap(), ron::to_string(&machine).unwrap());
    let (bytes, shown) = (postcard::to_stdvec(&machine).unwrap(), format!("{machine:?}"));
    println!("  saved as {json}");
    drop(machine);
    world.adopt_loaded_tokens();
    let loaded: M = match format % 3 {
        0 => serde_json::from_str(&json).unwrap(),
        1 => ron::from_str(&ron).unwrap(),
        _ => postcard::from_bytes(&bytes).unwrap(),
    };
    assert_eq!((serde_json::to_string(&loaded).unwrap(), format!("{loaded:?}")), (json, shown));
    loaded
}

macro_rules! subject {
    ($n:ident $w:ident events [$($events:tt)*]
     calls [$($leaf:literal $event:literal $wrapper:ident.$method:ident $arguments:tt,)*]
     data [$($datum:ident)*] clock [$($clock:ident)?] force [$($force:ident)?]
     history [$($history:ident)?] stack [$($stack:ident)?]
     serde [$($serde:ident)?] inspect [$($inspect:ident)?]) => {
        fn event(index: usize, $n: u32) -> Event {
            let _ = $n;
            [$($events)*].into_iter().nth(index).unwrap()
        }

        impl Subject for Machine {
            fn new(w: &World) -> Self { finish(Self::new(w)) }
            fn is_poisoned(&self) -> bool { self.is_poisoned() }
            fn stop(self, w: &World) { finish(self.stop(w)) }
            fn restart(&mut self, w: &World) { finish(self.restart(w)) }
            fn can(&self, index: usize, n: u32, w: &World) -> bool { self.can(&event(index, n), w) }
            fn handle(&mut self, index: usize, n: u32, w: &World) -> bool { finish(self.handle(event(index, n), w)) }
            fn try_handle(&mut self, index: usize, n: u32, w: &World) -> Result<(), fsm_core::Reason> {
                finish(self.try_handle(event(index, n), w)).map_err(|rejected| rejected.reason)
            }

            fn call(&mut self, leaf: usize, event: usize, $n: u32, $w: &World) -> Option<String> {
                let _ = ($n, $w);
                $(if (leaf, event) == ($leaf, $event) {
                    let wrapper = machine::$wrapper::<&mut Self>::try_from(self).unwrap();
                    return Some(format!("{:?}", finish(wrapper.$method $arguments)));
                })*
                None
            }

            fn observe(&self) -> std::collections::BTreeMap<&'static str, String> {
                let data: &[(&str, Option<&Token>)] = &[$((stringify!($datum), self.state_data().$datum)),*];
                let data: std::collections::BTreeMap<_, _> =
                    data.iter().filter_map(|&(name, token)| Some((name, token?))).collect();
                [
                    ("active_states", format!("{:?}", Vec::from_iter(self.active_states()))),
                    ("is_finished", self.is_finished().to_string()),
                    ("event_names", format!("{:?}", Vec::from_iter(self.event_names()))),
                    ("state_data", format!("{data:?}")),
                    $(when!($stack ("stack", format!("{:?}", Vec::from_iter(self.stack())))),)?
                    $(when!($history ("history", format!("{:?}", Vec::from_iter(self.history())))),)?
                    $(
                        when!($clock ("elapsed", format!("{:?}", self.elapsed()))),
                        ("ticks", self.ticks().to_string()),
                        ("time_to_next_timer", format!("{:?}", self.time_to_next_timer())),
                    )?
                ].into()
            }

            $(when! { $clock
                fn tick(&mut self, dt: std::time::Duration, w: &World) -> bool { finish(self.tick(dt, w)).fired() }
            })?
            $(when! { $serde
                const CAN_BE_SAVED: bool = true;
                fn reloaded(self, format: usize, w: &World) -> Self { subject::reloaded(self, format, w) }
            })?
            $(when! { $inspect fn show_to_inspector(&mut self) { self.inspect_as("subject") } })?
            $(when! { $history fn back(&mut self, w: &World) -> bool { finish(self.back(w)) } })?
            $(when! { $force
                fn force(&mut self, leaf: usize, w: &World) -> Result<(), fsm_core::Refused> {
                    finish(self.force(format!("S{leaf}").parse().unwrap(), w))
                }
                fn new_in(leaf: usize, w: &World) -> Result<Self, fsm_core::Refused> {
                    finish(Self::new_in(format!("S{leaf}").parse().unwrap(), w))
                }
            })?
        }
    };
}

/// Lets a repetition depend on an option without using it.
macro_rules! when {
    (on $($then:tt)*) => { $($then)* };
}
