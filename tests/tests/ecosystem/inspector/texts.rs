use std::fmt;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use serde_json::json;

use super::{named, records_of};

/// Counts the calls of its `Debug`, which then does what it is given.
struct Counted(&'static AtomicU32, fn());

impl fmt::Debug for Counted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fetch_add(1, Ordering::Relaxed);
        self.1();
        f.write_str("counted")
    }
}

/// Each test has a machine of its own, since a machine remembers a `Debug` that has given trouble.
macro_rules! holder {
    () => {
        fsm_core::fsm! {
            #[fsm(inspect)]
            machine Holder;
            events Go, Give(Counted);
            states Both(odd: Counted, plain: u8 = 1) { A, B };
            A + Go | Give(_) => B;
            B + Go | Give(_) => A;
        }
    };
}

#[test]
fn a_debug_that_panics_is_caught_and_not_run_again() {
    holder!();
    static CALLS: AtomicU32 = AtomicU32::new(0);
    let broken = || Counted(&CALLS, || todo!());
    let mut holder = named!("panics", Holder::new(broken()));
    (0..10).for_each(|_| assert!(holder.handle(HolderEvent::Give(broken()))));
    assert_eq!(CALLS.load(Ordering::Relaxed), 2, "once for the datum and once for the field");
    let (last, missing) = (&records_of("panics")[10], json!({ "missing": "panicked" }));
    assert_eq!((&last["states"][0]["data"], &last["payload"][0][1]), (&json!([missing, "1"]), &missing));
}

#[test]
fn a_slow_debug_rests() {
    holder!();
    static CALLS: AtomicU32 = AtomicU32::new(0);
    let mut holder = named!("slow", Holder::new(Counted(&CALLS, || std::thread::sleep(Duration::from_millis(100)))));
    (0..200).for_each(|_| assert!(holder.handle(HolderEvent::Go)));
    assert_eq!(CALLS.load(Ordering::Relaxed), 2);
    assert_eq!(records_of("slow")[200]["states"][0]["data"][0], json!({ "missing": "slow" }));
    drop(holder);
    named!("heir", Holder::new(Counted(&CALLS, || {}))).handle(HolderEvent::Go);
    assert_eq!(CALLS.load(Ordering::Relaxed), 2, "the rest goes on for the next instance");
}

static SECRET_CALLS: AtomicU32 = AtomicU32::new(0);

fn secret() -> Counted {
    Counted(&SECRET_CALLS, || {})
}

fsm_core::fsm! {
    part Vault;
    #[fsm(no_inspect)]
    error Counted;
    events Code { shown: u8, #[fsm(no_inspect)] digits: Counted }, #[fsm(no_inspect)] Key(u8, Counted);
    states Locked(#[fsm(no_inspect)] code: Counted = secret()), Forced;
    #[fsm(allow(late_error))]
    Locked + Code { .. } => Forced do Err(secret())?;
    Locked + Key(..) => defer;
    Forced + Key(..) => Locked;
}

#[test]
fn no_inspect_holds_everywhere_even_if_the_host_declares_the_same() {
    fsm_core::fsm! {
        #[fsm(inspect)]
        machine;
        error Counted;
        events Code { shown: u8, digits: Counted }, Key(u8, Counted);
        states Inside;
        use Vault in Inside;
    }
    let mut machine = named!("secrets", Machine::new().unwrap());
    assert!(machine.handle(Event::Key(1, secret())).is_ok());
    assert!(machine.handle(Event::Code { shown: 2, digits: secret() }).is_err());
    let (records, withheld) = (records_of("secrets"), json!({ "missing": "withheld" }));
    assert_eq!(SECRET_CALLS.load(Ordering::Relaxed), 0);
    assert_eq!(records[1]["states"][1]["data"], json!([withheld]));
    assert_eq!(records[1]["kept"][0]["payload"], json!([["0", withheld], ["1", withheld]]));
    assert_eq!(records[2]["error"], withheld);
    assert_eq!(records[3]["payload"], json!([["shown", "2"], ["digits", withheld]]));
}
