//! A table as plain data. States are numbered in declared order, and 0 is the machine itself.

pub const ROOT: usize = 0;

#[derive(Clone, Default)]
pub struct Chart {
    pub states: Vec<State>,
    /// For each event, whether it carries a `u32`.
    pub payloads: Vec<bool>,
    /// Whether a `Parcel` follows each `u32`.
    pub has_parcels: bool,
    pub tags: Vec<Vec<usize>>,
    pub rows: Vec<Row>,
    pub stack: Option<usize>,
    pub history: Option<usize>,
    pub defer: Option<usize>,
    pub has_error: bool,
    pub force: bool,
    pub clock: bool,
    /// Whether every state counts its entries and exits.
    pub is_audited: bool,
}

#[derive(Clone, Default)]
pub struct State {
    pub parent: usize,
    pub children: Vec<usize>,
    pub is_parallel: bool,
    pub is_final: bool,
    pub datum: Option<Datum>,
}

#[derive(Clone)]
pub struct Datum {
    pub name: String,
    pub has_default: bool,
}

#[derive(Clone)]
pub struct Row {
    pub source: Source,
    pub except: Vec<usize>,
    pub trigger: Trigger,
    pub guard: Option<Guard>,
    pub attempt: Option<Attempt>,
    /// With a scrutinee, the row is a `match` over its arms; otherwise it has one arm with no effect.
    pub scrutinee: Option<Code>,
    pub arms: Vec<(Jump, Effect)>,
    pub effect: Effect,
}

#[derive(Clone)]
pub struct Guard {
    pub code: Code,
    /// Whether it is an `if let`, which binds `found`.
    pub binds: bool,
}

#[derive(Clone)]
pub struct Attempt {
    pub code: Code,
    pub gives: Gain,
}

/// What an attempt gives. The last two are a `try let`, which binds `won`.
#[derive(Clone, Copy, PartialEq)]
pub enum Gain {
    Bool,
    Unit,
    Number,
    /// Only for a row that moves it into its target, since no rule says when it would be dropped otherwise.
    Token,
}

#[derive(Clone, PartialEq)]
pub enum Source {
    Any,
    List(Vec<usize>),
    Tag(usize),
}

#[derive(Clone, PartialEq)]
pub enum Trigger {
    Events(Vec<usize>, Pattern),
    AnyEvent,
    Timer(Timer),
    Tick,
    Done,
    Hooks(Vec<Hook>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Pattern {
    Bare,
    /// Binds `n`, and `parcel` if there is one.
    Binding,
    Below(u32),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Timer {
    pub repeats: bool,
    pub in_ticks: bool,
    pub is_expression: bool,
    /// Milliseconds or ticks.
    pub length: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hook {
    Enter,
    Exit,
    Suspend,
    Resume,
    Update,
    Transition,
}

#[derive(Clone)]
pub enum Jump {
    Stay,
    Pop,
    Go(Destination),
    Push(Destination),
    /// With the code that makes its error.
    Reject(Option<Code>),
    Defer(Option<Deadline>),
}

#[derive(Clone, Copy)]
pub struct Deadline {
    pub in_ticks: bool,
    pub is_expression: bool,
    /// Milliseconds or ticks.
    pub length: u32,
}

#[derive(Clone)]
pub struct Destination {
    pub state: usize,
    pub argument: Option<Argument>,
    pub recall: Option<Recall>,
    pub inner: Vec<Destination>,
}

#[derive(Clone)]
pub enum Argument {
    Fresh,
    Moved(String),
    /// A fresh token, made from what the guard has bound.
    Found,
    /// The token that the attempt has bound.
    Won,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Recall {
    Shallow,
    Deep,
}

#[derive(Clone, Default)]
pub struct Effect {
    pub action: Option<Code>,
    /// Events, each with the payload that it has if it needs one.
    pub raises: Vec<(usize, u32)>,
}

/// A guard, attempt, scrutinee, action or error, which logs its number and what it sees.
#[derive(Clone)]
pub struct Code {
    pub id: usize,
    pub sights: Vec<Sight>,
    pub failure: Option<Failure>,
}

/// How code that can fail hands over its error.
#[derive(Clone, Copy)]
pub enum Failure {
    QuestionMark,
    Return,
}

#[derive(Clone, PartialEq)]
pub enum Sight {
    State,
    Active,
    Elapsed,
    Ticks,
    Previous,
    Payload,
    Dt,
    Found,
    Won,
    Transition,
    Datum(String),
    /// Which values have not been dropped.
    Alive,
}

impl Destination {
    /// This one and those inside it, in written order.
    pub fn all(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.inner.iter().flat_map(Self::all)).collect()
    }
}

impl Row {
    pub fn is_on(&self, event: usize) -> bool {
        self.trigger == Trigger::AnyEvent
            || matches!(&self.trigger, Trigger::Events(events, _) if events.contains(&event))
    }

    pub fn rejects(&self) -> bool {
        matches!(self.arms[0].0, Jump::Reject(_))
    }

    pub fn defers(&self) -> bool {
        matches!(self.arms[0].0, Jump::Defer(_))
    }

    pub fn deadline(&self) -> Option<Deadline> {
        if let Jump::Defer(deadline) = self.arms[0].0 { deadline } else { None }
    }

    pub fn only_stays(&self) -> bool {
        self.arms.iter().all(|(jump, _)| matches!(jump, Jump::Stay))
    }

    pub fn codes(&self) -> impl Iterator<Item = &Code> {
        let actions =
            self.arms.iter().map(|(_, effect)| effect).chain([&self.effect]).flat_map(|effect| &effect.action);
        let error = if let Jump::Reject(error) = &self.arms[0].0 { error.as_ref() } else { None };
        let (guard, attempt) = (self.guard.iter().map(|it| &it.code), self.attempt.iter().map(|it| &it.code));
        guard.chain(attempt).chain(&self.scrutinee).chain(error).chain(actions)
    }

    pub fn codes_mut(&mut self) -> impl Iterator<Item = &mut Code> {
        let of_arms = self.arms.iter_mut().flat_map(|(jump, effect)| {
            let error = if let Jump::Reject(error) = jump { error.as_mut() } else { None };
            error.into_iter().chain(&mut effect.action)
        });
        let (guard, attempt) =
            (self.guard.iter_mut().map(|it| &mut it.code), self.attempt.iter_mut().map(|it| &mut it.code));
        guard.chain(attempt).chain(&mut self.scrutinee).chain(of_arms).chain(&mut self.effect.action)
    }
}

impl Chart {
    pub fn parent(&self, state: usize) -> usize {
        self.states[state].parent
    }

    /// `state`, then its ancestors up to the root.
    pub fn lineage(&self, state: usize) -> Vec<usize> {
        std::iter::successors(Some(state), |&state| (state != ROOT).then(|| self.parent(state))).collect()
    }

    pub fn contains(&self, outer: usize, inner: usize) -> bool {
        inner == outer || inner != ROOT && self.contains(outer, self.parent(inner))
    }

    pub fn is_region(&self, state: usize) -> bool {
        self.states[self.parent(state)].is_parallel
    }

    /// Whether `state` is a leaf that is not final.
    pub fn is_open_leaf(&self, state: usize) -> bool {
        self.states[state].children.is_empty() && !self.states[state].is_final
    }

    /// The states that have a variant in the machine's status.
    pub fn status_variants(&self) -> Vec<usize> {
        let is_variant = |&state: &usize| self.states[state].is_parallel || self.states[state].children.is_empty();
        (1..self.states.len()).filter(is_variant).filter(|&state| self.regions_around(state).is_empty()).collect()
    }

    /// The names of the data of `state` and its ancestors, innermost first.
    pub fn data_around(&self, state: usize) -> Vec<String> {
        self.lineage(state).into_iter().filter_map(|outer| Some(self.states[outer].datum.clone()?.name)).collect()
    }

    /// The regions that `state` is or lies in, innermost first.
    pub fn regions_around(&self, state: usize) -> Vec<usize> {
        self.lineage(state).into_iter().filter(|&outer| outer != ROOT && self.is_region(outer)).collect()
    }

    pub fn in_different_regions(&self, a: usize, b: usize) -> bool {
        let common = self.lineage(a).into_iter().find(|&outer| self.contains(outer, b)).unwrap();
        common != a && common != b && self.states[common].is_parallel
    }

    pub fn leaves(&self) -> Vec<usize> {
        (1..self.states.len()).filter(|&state| self.states[state].children.is_empty()).collect()
    }

    /// The sources that a written row stands for.
    pub fn members(&self, row: &Row) -> Vec<usize> {
        match (&row.source, &row.trigger) {
            (Source::List(states), _) => states.clone(),
            (Source::Tag(tag), _) => self.tags[*tag].clone(),
            (Source::Any, Trigger::Hooks(hooks)) if *hooks != [Hook::Transition] => self.leaves(),
            (Source::Any, Trigger::Timer(_)) => {
                self.leaves().into_iter().filter(|&leaf| !self.states[leaf].is_final).collect()
            }
            (Source::Any, _) => vec![ROOT],
        }
    }

    /// Whether `except` names `state` or one of its ancestors.
    pub fn excludes(&self, row: &Row, state: usize) -> bool {
        row.except.iter().any(|&excepted| self.contains(excepted, state))
    }

    /// Whether something that `row` excepts can be active together with `state`.
    pub fn may_exclude(&self, row: &Row, state: usize) -> bool {
        let is_beside_or_inside = |&it: &usize| self.contains(state, it) || self.in_different_regions(state, it);
        self.excludes(row, state) || row.except.iter().any(is_beside_or_inside)
    }

    pub fn is_done_row_of(&self, row: &Row, state: usize) -> bool {
        row.trigger == Trigger::Done && self.members(row).contains(&state) && !self.excludes(row, state)
    }

    /// The rows of `state` on `timer`, without those that their `except` always rules out.
    pub fn timer_rows(&self, state: usize, timer: Timer) -> Vec<&Row> {
        let is_on_it = |row: &&Row| row.trigger == Trigger::Timer(timer) && self.members(row).contains(&state);
        self.rows.iter().filter(is_on_it).filter(|row| !self.excludes(row, state)).collect()
    }

    /// Whether `leaf` or one of its ancestors has a row for `event` that is not a `reject`.
    pub fn has_row(&self, leaf: usize, event: usize) -> bool {
        let applies = |row: &Row| {
            self.members(row).iter().any(|&source| self.contains(source, leaf)) && !self.excludes(row, leaf)
        };
        self.rows.iter().any(|row| row.is_on(event) && !row.rejects() && applies(row))
    }

    /// Whether some `push` uses a stack around `state`.
    pub fn has_stack_around(&self, state: usize) -> bool {
        let mut jumps = self.rows.iter().flat_map(|row| &row.arms);
        jumps.any(|(jump, _)| matches!(jump, Jump::Push(to) if self.contains(self.parent(to.state), state)))
    }

    pub fn keeps_time(&self) -> bool {
        self.clock || self.rows.iter().any(|row| row.deadline().is_some())
    }

    /// Whether the same time in more ticks must give the same result, unless a timer or an event waits.
    pub fn ignores_tick_counts(&self) -> bool {
        self.rows.iter().all(|row| {
            let counts = match &row.trigger {
                Trigger::Timer(timer) => timer.in_ticks || timer.length == 0,
                Trigger::Hooks(hooks) => hooks.contains(&Hook::Update),
                trigger => *trigger == Trigger::Tick || row.deadline().is_some_and(|deadline| deadline.in_ticks),
            };
            !counts && row.codes().all(|code| !code.sights.contains(&Sight::Ticks))
        })
    }
}
