//! What the code in a generated table talks to.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Default)]
pub struct World {
    /// Guards decide by this and their number alone, so asking twice gives the same answer.
    pub luck: Cell<u64>,
    /// The table's code unwinds once it has called this many more times.
    pub fuse: Cell<Option<u32>>,
    /// An `exit` hook can run twice in a move that was cut short.
    pub forgives_exits: Cell<bool>,
    log: RefCell<Vec<String>>,
    tokens_made: Cell<u32>,
    alive: Rc<RefCell<BTreeSet<u32>>>,
    open_states: RefCell<BTreeMap<usize, u32>>,
}

/// What a fuse unwinds with.
pub struct Interruption;

/// `None` if `code` was cut short by a fuse. Any other panic goes on.
pub fn interruptible<T>(code: impl FnOnce() -> T) -> Option<T> {
    match catch_unwind(AssertUnwindSafe(code)) {
        Err(cause) if !cause.is::<Interruption>() => resume_unwind(cause),
        outcome => outcome.ok(),
    }
}

/// State data that cannot be copied, and that notices its drop.
pub struct Token {
    id: u32,
    uses: u32,
    alive: Rc<RefCell<BTreeSet<u32>>>,
}

impl Token {
    pub fn peek(&self) -> (u32, u32) {
        (self.id, self.uses)
    }

    pub fn touch(&mut self) -> (u32, u32) {
        self.uses += 1;
        self.peek()
    }
}

impl Debug for Token {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.peek().fmt(f)
    }
}

thread_local! {
/// Where a token that is loaded comes back to life.
static LOADING_INTO: RefCell<Rc<RefCell<BTreeSet<u32>>>> = RefCell::default();
}

impl Serialize for Token {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.peek().serialize(to)
    }
}

impl<'de> Deserialize<'de> for Token {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let ((id, uses), alive) = (Deserialize::deserialize(from)?, LOADING_INTO.with_borrow(Rc::clone));
        assert!(alive.borrow_mut().insert(id), "token {id} was loaded twice");
        Ok(Self { id, uses, alive })
    }
}

impl Drop for Token {
    fn drop(&mut self) {
        assert!(self.alive.borrow_mut().remove(&self.id), "token {} was dropped twice", self.id);
    }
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
        self.log.take()
    }

    pub fn act(&self, id: usize, sights: &[&dyn Debug]) {
        self.note(format!("code {id} sees {sights:?}"));
    }

    pub fn choose(&self, id: usize, arms: usize, sights: &[&dyn Debug]) -> usize {
        self.act(id, sights);
        fastrand::Rng::with_seed(self.luck.get() << 16 | id as u64).usize(..arms)
    }

    pub fn guard(&self, id: usize, sights: &[&dyn Debug]) -> bool {
        self.choose(id, 5, sights) < 3
    }

    pub fn token(&self) -> Token {
        let id = self.tokens_made.replace(self.tokens_made.get() + 1);
        self.note(format!("token {id} is made"));
        self.alive.borrow_mut().insert(id);
        Token { id, uses: 0, alive: Rc::clone(&self.alive) }
    }

    pub fn adopt_loaded_tokens(&self) {
        LOADING_INTO.set(Rc::clone(&self.alive));
    }

    pub fn alive(&self) -> BTreeSet<u32> {
        self.alive.borrow().clone()
    }

    pub fn count(&self, length: u32) -> u32 {
        self.note(format!("a timer of {length} starts"));
        length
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

    /// Whether every `enter` has had its `exit`, and every token its drop.
    pub fn is_balanced(&self) -> bool {
        self.alive.borrow().is_empty() && self.open_states.borrow().values().all(|&open| open == 0)
    }
}
