//! What the code in a generated table talks to.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;
use std::time::Duration;

use crate::tape::{Beat, Tape};
use crate::values::{Census, Parcel, Token};

#[derive(Default)]
pub struct World {
    /// Guards decide by this and their number alone, so asking twice gives the same answer. Attempts change it.
    pub luck: Cell<u64>,
    /// The table's code unwinds once it has called this many more times.
    pub fuse: Cell<Option<u32>>,
    /// An `exit` hook can run twice in a move that was cut short.
    pub forgives_exits: Cell<bool>,
    /// No rule orders the timers' expressions that run in the first tick after `from_status`.
    pub forgives_timer_order: Cell<bool>,
    /// With one, it decides in place of luck, and gives the lengths of timers and deadlines.
    pub tape: RefCell<Option<Tape>>,
    /// Each state that has been entered or resumed.
    pub arrivals: RefCell<Vec<usize>>,
    log: RefCell<Vec<String>>,
    /// No rule says when a deadline's expression runs among the other code, so these are logged apart.
    deadlines: RefCell<Vec<String>>,
    tokens_made: Cell<u32>,
    parcels_made: Cell<u32>,
    slips_made: Cell<u32>,
    census: Rc<Census>,
    open_states: RefCell<BTreeMap<usize, u32>>,
}

/// What code fails with. It is not the table's error, so that `?` has to convert it.
#[derive(Debug, PartialEq)]
pub struct Slip {
    code: usize,
    number: u32,
}

/// The type on a table's `error` line.
#[derive(Debug, PartialEq)]
pub struct Fault(Slip);

impl From<Slip> for Fault {
    fn from(slip: Slip) -> Self {
        Self(slip)
    }
}

/// What a call gives. It is never `Err` for a table without an `error` line.
pub type Outcome<T> = Result<T, Fault>;

/// What a fuse unwinds with.
pub struct Interruption;

/// `None` if `code` was cut short by a fuse. Any other panic goes on.
pub fn interruptible<T>(code: impl FnOnce() -> T) -> Option<T> {
    match catch_unwind(AssertUnwindSafe(code)) {
        Err(cause) if !cause.is::<Interruption>() => resume_unwind(cause),
        outcome => outcome.ok(),
    }
}

fn next(counter: &Cell<u32>) -> u32 {
    counter.replace(counter.get() + 1)
}

impl World {
    fn note(&self, line: String) {
        self.log.borrow_mut().push(line);
        if let Some(left) = self.fuse.take() {
            self.fuse.set(Some(left.checked_sub(1).unwrap_or_else(|| resume_unwind(Box::new(Interruption)))));
        }
    }

    /// Waits for ever where `code` would unwind, so that the future has to be dropped.
    pub async fn cancellable<T>(&self, code: impl FnOnce() -> T) -> T {
        match interruptible(code) {
            Some(value) => value,
            None => std::future::pending().await,
        }
    }

    pub fn take_log(&self) -> Vec<String> {
        let (mut log, is_timer) = (self.log.take(), |line: &str| line.starts_with("a timer"));
        if self.forgives_timer_order.get() {
            log.chunk_by_mut(|a, b| is_timer(a) && is_timer(b)).for_each(<[String]>::sort);
        }
        [log, self.deadlines.take()].concat()
    }

    /// A tape chooses among `telling`, which are enough for each outcome.
    fn roll(&self, dice: usize, sides: usize, telling: &[usize]) -> usize {
        match &mut *self.tape.borrow_mut() {
            Some(tape) => telling[tape.answer(telling.len())],
            None => fastrand::Rng::with_seed(self.luck.get() << 16 | dice as u64).usize(..sides),
        }
    }

    fn length(&self, written: u32) -> u32 {
        self.tape.borrow_mut().as_mut().map_or(written, |tape| tape.length(written))
    }

    /// The first guard of a row on `every`, in a table that repeats a tape.
    pub fn is_beat(&self, timer: u32, state: usize, elapsed: Duration) -> bool {
        let beat = Beat { timer, state, elapsed, arrivals: self.arrivals.borrow().len() };
        self.tape.borrow().as_ref().is_some_and(|tape| tape.beats.contains(&beat))
    }

    pub fn act(&self, id: usize, sights: &[&dyn Debug]) {
        self.note(format!("code {id} sees {sights:?}"));
    }

    pub fn choose(&self, id: usize, arms: usize, sights: &[&dyn Debug]) -> usize {
        self.act(id, sights);
        self.roll(id, arms, &Vec::from_iter(0..arms))
    }

    pub fn guard(&self, id: usize, sights: &[&dyn Debug]) -> bool {
        self.act(id, sights);
        self.roll(id, 5, &[4, 0]) < 3
    }

    /// For `if let`. It lends its answer, as a guard may bind what a `&T` parameter lends.
    pub fn find(&self, id: usize, sights: &[&dyn Debug]) -> Option<&u32> {
        self.act(id, sights);
        [0, 1, 2, 3, 4].get(self.roll(id, 6, &[0, 1]))
    }

    /// An attempt. Later guards decide differently for it, whether or not it passes.
    pub fn win(&self, id: usize, sights: &[&dyn Debug]) -> Option<u32> {
        self.note(format!("attempt {id} sees {sights:?}"));
        self.luck.set(self.luck.get() + 100);
        [1, 2, 3].get(self.roll(id, 5, &[4, 0])).copied()
    }

    /// Gives `value`, or now and then fails.
    pub fn risk<T>(&self, id: usize, value: T) -> Result<T, Slip> {
        if self.roll(id + (1 << 15), 5, &[1, 0]) == 0 { Err(self.slip(id)) } else { Ok(value) }
    }

    fn slip(&self, code: usize) -> Slip {
        self.log.borrow_mut().push(format!("code {code} fails"));
        Slip { code, number: next(&self.slips_made) }
    }

    /// For `reject(error)`.
    pub fn refusal(&self, id: usize, sights: &[&dyn Debug]) -> Fault {
        self.act(id, sights);
        self.slip(id).into()
    }

    pub fn token(&self) -> Token {
        let id = next(&self.tokens_made);
        self.note(format!("token {id} is made"));
        Token::new(id, &self.census)
    }

    pub fn token_for(&self, found: &u32) -> Token {
        self.note(format!("an argument sees {found}"));
        self.token()
    }

    pub fn parcel(&self) -> Parcel {
        Parcel::new(next(&self.parcels_made), &self.census)
    }

    pub fn adopt_loaded_values(&self) {
        self.census.adopt_loaded_values();
    }

    pub fn alive(&self) -> BTreeSet<u32> {
        self.census.tokens.borrow().clone()
    }

    /// The number of each parcel that has not been dropped, once for each clone.
    pub fn parcels(&self) -> Vec<u32> {
        let mut parcels = self.census.parcels.borrow().clone();
        parcels.sort_unstable();
        parcels
    }

    pub fn deadline(&self, length: u32) -> u32 {
        self.deadlines.borrow_mut().push(format!("a deadline of {length} starts"));
        self.length(length)
    }

    pub fn count(&self, length: u32) -> u32 {
        self.note(format!("a timer of {length} starts"));
        self.length(length)
    }

    pub fn millis(&self, length: u32) -> Duration {
        Duration::from_millis(self.count(length).into())
    }

    pub fn entered(&self, state: usize) {
        self.note(format!("enter S{state}"));
        *self.open_states.borrow_mut().entry(state).or_default() += 1;
    }

    pub fn left(&self, state: usize) {
        self.note(format!("exit S{state}"));
        let mut open_states = self.open_states.borrow_mut();
        let open = open_states.entry(state).or_default();
        assert!(*open > 0 || self.forgives_exits.get(), "S{state} was left more often than entered");
        *open = open.saturating_sub(1);
    }

    /// Whether every `enter` has had its `exit`, and every value its drop.
    pub fn is_balanced(&self) -> bool {
        self.alive().is_empty()
            && self.parcels().is_empty()
            && self.open_states.borrow().values().all(|&open| open == 0)
    }
}
