//! The builder.

use core::hash::Hash;
use core::panic::Location;
use core::time::Duration;
use std::boxed::Box;
use std::vec::Vec;

use super::keys::Key;
use super::literals::duration_as_rust;
use super::machine::{Explorable, TakesEvents, TakesTicks};
use super::recorder::Recording;
use super::report::Report;
use super::script::{Change, Step, call};
use super::search::{Bounds, search};
use super::trial::{Invariant, Trial};
use super::walks::walk;

const SITUATIONS: usize = 1_000_000;
const WALK_LENGTH: usize = 200;

/// Tries runs of a machine `M` in a context `C`. See the [module](super).
///
/// The context is `()`, the value of the machine's one parameter, or a tuple with a value for each. For a parameter
/// `&T` or `&mut T`, that value is a `T`. Where `T` is a slice, `str` or `dyn`, it is the `&T` itself, or a `Box<T>`
/// for `&mut T`.
#[must_use = "an explorer does nothing until `search` or `walk`"]
pub struct Explorer<'a, M, C> {
    trial: Trial<'a, M, C>,
    limit: usize,
    depth: Option<usize>,
    horizon: Option<u32>,
    seed: u64,
    /// Whether the machine has a `tick`, and nothing has been said about it.
    lacks_ticks: bool,
}

/// What an invariant returns: a `bool`, or `()` if it asserts.
#[diagnostic::on_unimplemented(message = "an invariant returns a `bool`, or `()` if it asserts, and not `{Self}`")]
pub trait Verdict {
    #[doc(hidden)]
    fn __holds(self) -> bool;
}

impl Verdict for bool {
    fn __holds(self) -> bool {
        self
    }
}

impl Verdict for () {
    fn __holds(self) -> bool {
        true
    }
}

impl<'a, M: Explorable + 'a, C: 'a> Explorer<'a, M, C> {
    /// Takes functions that make the context and then the machine, as in `Explorer::new(World::new, Wolf::new)`.
    /// They must give the same each time.
    pub fn new(context: impl Fn() -> C + 'a, machine: impl Fn(&mut C) -> M + 'a) -> Self {
        let start = Box::new(move || {
            let mut context = context();
            (machine(&mut context), context)
        });
        let trial =
            Trial { start, steps: Vec::new(), invariants: Vec::new(), assumptions: Vec::new(), forbids_errors: false };
        Self {
            trial,
            limit: SITUATIONS,
            depth: None,
            horizon: None,
            seed: 0,
            lacks_ticks: M::__description().keeps_time,
        }
    }

    /// Adds events that can come at any time: the machine's own, or those of a part.
    pub fn events<E>(mut self, events: impl IntoIterator<Item: Into<E> + Clone + 'a>) -> Self
    where
        M: TakesEvents<E, C>,
    {
        for event in events {
            let rust = call(M::__description(), "handle", &M::__as_rust(&event.clone().into()));
            let action = move |machine: &mut M, context: &mut C| machine.__handle(event.clone().into(), context);
            self.trial.steps.push(Step { rust, action: Box::new(action) });
        }
        self
    }

    /// Adds ticks of these lengths. Few and long ones keep a search small.
    ///
    /// A search of a machine with time is not complete without this call. `ticks([])` says that time stands still.
    pub fn ticks(mut self, lengths: impl IntoIterator<Item = Duration>) -> Self
    where
        M: TakesTicks<C>,
    {
        self.lacks_ticks = false;
        for dt in lengths {
            let rust = call(M::__description(), "tick", &duration_as_rust(dt));
            self.trial.steps.push(Step { rust, action: Box::new(move |machine, context| machine.__tick(dt, context)) });
        }
        self
    }

    /// Adds what the rest of the program can do to the context between calls. Write them with
    /// [`changes!`](super::changes).
    pub fn changes<const N: usize>(mut self, changes: [Change<C>; N]) -> Self {
        self.trial.steps.extend(changes.map(|change| change.into_step(M::__description())));
        self
    }

    /// Adds what must hold at the start and after every step. It returns a `bool`, or asserts.
    #[track_caller]
    pub fn invariant<V: Verdict>(mut self, holds: impl Fn(&M, &C) -> V + 'a) -> Self {
        let holds = Box::new(move |machine: &M, context: &C| holds(machine, context).__holds());
        self.trial.invariants.push(Invariant { holds, place: Location::caller() });
        self
    }

    /// Promises that the program never gets into a situation for which `holds` is false. A run ends before such a
    /// situation, so what is proved holds only under this promise.
    pub fn assume(mut self, holds: impl Fn(&M, &C) -> bool + 'a) -> Self {
        self.trial.assumptions.push(Box::new(holds));
        self
    }

    /// Makes it a failure for a call to return the table's error. Otherwise a run goes on after one.
    pub fn forbid_errors(mut self) -> Self {
        self.trial.forbids_errors = true;
        self
    }

    /// The most situations that a search visits, or steps that all walks take together. The default is a million.
    pub fn limit(self, limit: usize) -> Self {
        Self { limit: limit.max(1), ..self }
    }

    /// The most steps in one run. By default a search has no such bound, and a walk takes 200.
    pub fn depth(self, steps: usize) -> Self {
        Self { depth: Some(steps), ..self }
    }

    /// Promises that no guard, action or invariant can tell clocks apart that have counted this many ticks or more,
    /// whatever their lengths.
    ///
    /// A search leaves out the clocks that nothing reads. It follows the others this far. Without the promise it
    /// follows them for 256 ticks, and is not complete if one gets there.
    pub fn horizon(self, ticks: u32) -> Self {
        Self { horizon: Some(ticks), ..self }
    }

    /// The seed of the walks. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Tries every run, shortest first, and skips situations that it has seen.
    ///
    /// The machine's data is compared by `Hash`, or else by its bits if it is a float, or else by `Debug`.
    ///
    /// # Panics
    ///
    /// If the machine holds a value that is neither `Hash` nor `Debug`.
    pub fn search(&self) -> Report
    where
        M: Clone,
        C: Clone + Hash,
    {
        self.search_with(&|context, key| context.hash(key))
    }

    /// The same, where contexts with the same `key` count as one. That is for floats, and for logs that only grow.
    /// The key must have all that guards, actions and invariants read.
    ///
    /// # Panics
    ///
    /// As `search`.
    pub fn search_by<K: Hash>(&self, key: impl Fn(&C) -> K) -> Report
    where
        M: Clone,
        C: Clone,
    {
        self.search_with(&|context, written| key(context).hash(written))
    }

    fn search_with(&self, write_context: &dyn Fn(&C, &mut Key)) -> Report
    where
        M: Clone,
        C: Clone,
    {
        let depth = self.depth.unwrap_or(usize::MAX);
        let bounds = Bounds { situations: self.limit, depth, horizon: self.horizon, lacks_ticks: self.lacks_ticks };
        let recording = Recording::start(M::__description());
        Report::new(M::__description(), search(&self.trial, &bounds, write_context, &recording), &recording)
    }

    /// Takes seeded random walks, and shrinks the first that fails. It needs neither `Clone` nor `Hash`, and proves
    /// nothing.
    pub fn walk(&self) -> Report {
        let (length, recording) =
            (self.depth.unwrap_or(WALK_LENGTH).min(self.limit), Recording::start(M::__description()));
        let outcome = walk(&self.trial, self.seed, self.limit / length.max(1), length);
        Report::new(M::__description(), outcome, &recording)
    }
}
