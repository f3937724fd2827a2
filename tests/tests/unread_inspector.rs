//! The inspector before any page has been opened, which takes a process of its own.

use std::fmt;
use std::sync::atomic::{AtomicU32, Ordering};

static CALLS: AtomicU32 = AtomicU32::new(0);

struct Counted;

impl fmt::Debug for Counted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", CALLS.fetch_add(1, Ordering::Relaxed))
    }
}

fsm_core::fsm! {
    #[fsm(inspect, allow(dead_end))]
    machine;
    events Go(Counted);
    states A(datum: Counted = Counted);
    A + Go(_) => A;
}

#[test]
fn debug_runs_only_for_a_named_instance_once_the_inspector_is_started() {
    let calls_for = |machine: &mut Machine| {
        machine.handle(Event::Go(Counted));
        CALLS.swap(0, Ordering::Relaxed)
    };
    let (mut named, mut unnamed) = (Machine::new(), Machine::new());
    named.inspect_as("named");
    assert_eq!([calls_for(&mut named), calls_for(&mut unnamed)], [0, 0]);
    fsm_core::inspect::start_at(([127, 0, 0, 1], 0)).unwrap();
    // The datum as it is first seen, the payload, and the new datum.
    assert_eq!([calls_for(&mut named), calls_for(&mut unnamed)], [3, 0]);
}
