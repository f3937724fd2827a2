//! What a search or the walks have found.

use core::fmt;
use std::format;
use std::string::{String, ToString};
use std::vec::Vec;

use super::description::Description;
use super::recorder::Recording;

/// What a search or the walks have found. `Display` tells all of it.
#[must_use = "a report checks nothing by itself; call `assert_proved`, `assert_no_failure` or `assert_covered`"]
#[derive(Clone)]
pub struct Report {
    name: &'static str,
    outcome: Outcome,
    rows: Vec<Unreached>,
    states: Vec<Unreached>,
}

#[derive(Clone)]
pub struct Outcome {
    pub extent: Extent,
    pub failure: Option<Failure>,
    pub visited: usize,
    /// The methods whose promises a complete search rests on.
    pub promises: Vec<&'static str>,
}

/// How much has been seen. Only `Complete` is a proof, and that only for the given steps and assumptions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Extent {
    /// The search has seen every situation.
    Complete,
    /// It stopped at a failure.
    Failure,
    /// It stopped at its [`limit`](super::Explorer::limit).
    Limit,
    /// Some runs were cut off at their [`depth`](super::Explorer::depth).
    Depth,
    /// A clock that is read was followed only to the default [`horizon`](super::Explorer::horizon).
    #[non_exhaustive]
    Horizon {
        /// The state whose clock it is.
        state: &'static str,
        /// How far it was followed.
        ticks: u32,
    },
    /// The machine has time, and was given no [`ticks`](super::Explorer::ticks).
    NoTicks,
    /// These were random walks.
    #[non_exhaustive]
    Sample {
        /// Their seed.
        seed: u64,
        /// How many there were.
        walks: usize,
    },
}

/// A run that breaks an invariant, panics, or returns an error that is forbidden.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Failure {
    /// What goes wrong, and where.
    pub message: String,
    /// The run as statements, on variables called `machine` and as the machine's parameters are.
    pub rust: String,
    /// The length of the run.
    pub steps: usize,
}

/// A row that no run has used, or a state that none has entered.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Unreached {
    /// The row as it is written, or the state's name.
    pub text: String,
    /// The file in which it is written. For a state of a part, that is where the part is used.
    pub file: &'static str,
    /// Its line there.
    pub line: u32,
}

impl Report {
    pub(super) fn new(description: &'static Description, outcome: Outcome, recording: &Recording) -> Self {
        let table = description.table;
        let (rows, states) = recording.with(|record| {
            let rows =
                table.rows().filter(|row| !record.rows[row.index()] && !description.dead_rows.contains(&row.index()));
            let states = table.states().zip(description.places);
            let states = states.filter(|(state, _)| !record.leaves[state.leaves()].contains(&true));
            (
                rows.map(|row| Unreached { text: row.to_string(), file: row.file(), line: row.line() }).collect(),
                states.map(|(state, &(file, line))| Unreached { text: state.name().to_string(), file, line }).collect(),
            )
        });
        Self { name: table.name(), outcome, rows, states }
    }

    /// How much has been seen.
    #[must_use]
    pub const fn extent(&self) -> Extent {
        self.outcome.extent
    }

    /// From a search, this is a shortest run. From walks, it has been shrunk.
    #[must_use]
    pub const fn failure(&self) -> Option<&Failure> {
        self.outcome.failure.as_ref()
    }

    /// The distinct situations of a search, or the steps that were drawn for the walks.
    #[must_use]
    pub const fn visited(&self) -> usize {
        self.outcome.visited
    }

    /// The rows and hooks that never fired, ran, rejected or deferred, but for those that the compiler knows cannot.
    #[must_use]
    pub fn unreached_rows(&self) -> &[Unreached] {
        &self.rows
    }

    /// The states that were never entered.
    #[must_use]
    pub fn unreached_states(&self) -> &[Unreached] {
        &self.states
    }

    /// # Panics
    ///
    /// Unless a search has seen every situation, and found no failure.
    #[track_caller]
    pub fn assert_proved(&self) -> &Self {
        assert!(self.extent() == Extent::Complete, "{self}");
        self
    }

    /// For walks, and for a search that is too large to end.
    ///
    /// # Panics
    ///
    /// If a failure was found.
    #[track_caller]
    pub fn assert_no_failure(&self) -> &Self {
        assert!(self.failure().is_none(), "{self}");
        self
    }

    /// # Panics
    ///
    /// If a failure was found, or a row or a state was not reached.
    #[track_caller]
    pub fn assert_covered(&self) -> &Self {
        self.assert_covered_except(&[])
    }

    /// The same, where some are meant not to be reached. Each is a state's name, or a row as far as tells it apart.
    ///
    /// # Panics
    ///
    /// As `assert_covered`, and if an exception fits nothing that was not reached.
    #[track_caller]
    pub fn assert_covered_except(&self, exceptions: &[&str]) -> &Self {
        let fits = |it: &Unreached, exception: &str| {
            let rest = it.text.strip_prefix(exception);
            rest.is_some_and(|rest| rest.is_empty() || exception.contains('+') && rest.starts_with([' ', '(']))
        };
        let mut rest = self.assert_no_failure().clone();
        for list in [&mut rest.rows, &mut rest.states] {
            list.retain(|it| !exceptions.iter().any(|exception| fits(it, exception)));
        }
        assert!(rest.rows.is_empty() && rest.states.is_empty(), "{rest}");
        for exception in exceptions {
            let is_needed = self.rows.iter().chain(&self.states).any(|it| fits(it, exception));
            assert!(is_needed, "`{exception}` has been reached, or is no state or row of `{}`", self.name);
        }
        self
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, visited) = (self.name, self.visited());
        if let Some(Failure { message, rust, steps }) = self.failure() {
            return write!(
                f,
                "`{name}` fails after {steps} step{}: {message}\n\n{rust}",
                if *steps == 1 { "" } else { "s" }
            );
        }
        let reason = match self.extent() {
            Extent::Complete | Extent::Failure => None,
            Extent::Limit => Some(format!(
                "the search stopped at its limit of {visited} situations; give it fewer events and longer ticks, \
                 leave what only grows out with `search_by`, or raise the `limit`"
            )),
            Extent::Depth => Some(format!("the search cut runs off at its `depth`, after {visited} situations")),
            Extent::Horizon { state, ticks } => Some(format!(
                "the clock of `{state}` is read, and the search followed it for only {ticks} ticks; \
                 say with `horizon` after how many it makes no more difference"
            )),
            Extent::NoTicks => {
                Some("no time has passed; give it some `ticks`, or `ticks([])` if that is meant".to_string())
            }
            Extent::Sample { seed, walks } => Some(format!("these were {walks} random walks from the seed {seed}")),
        };
        match reason {
            None => {
                let promises = self.outcome.promises.join(" and ");
                let given = if promises.is_empty() { promises } else { format!(", given its {promises}") };
                writeln!(f, "`{name}` does not fail in any situation{given}; it has {visited}")?;
            }
            Some(reason) => writeln!(f, "`{name}` has not failed, but this is NOT a proof: {reason}")?,
        }
        for (what, list) in [("entered these states", &self.states), ("used these rows", &self.rows)] {
            if !list.is_empty() {
                writeln!(f, "no run has {what}:")?;
            }
            list.iter().try_for_each(|it| writeln!(f, "  {it}"))?;
        }
        Ok(())
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for Unreached {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.file, self.line, self.text)
    }
}
