//! A table as plain data. States are numbered in declared order, and 0 is the machine itself.

pub const ROOT: usize = 0;

#[derive(Clone, Default)]
pub struct Chart {
    pub states: Vec<State>,
    /// For each event, whether it carries a `u32`.
    pub payloads: Vec<bool>,
    pub tags: Vec<Vec<usize>>,
    pub rows: Vec<Row>,
    pub stack: Option<usize>,
    pub history: Option<usize>,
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
    pub guard: Option<Code>,
    /// With a scrutinee, the row is a `match` over its arms; otherwise it has one arm with no effect.
    pub scrutinee: Option<Code>,
    pub arms: Vec<(Jump, Effect)>,
    pub effect: Effect,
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
    Timer(Timer),
    Tick,
    Done,
    Hooks(Vec<Hook>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Pattern {
    Bare,
    /// Binds `n`.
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
}

#[derive(Clone)]
pub enum Jump {
    Stay,
    Pop,
    Go(Destination),
    Push(Destination),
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

/// A guard, scrutinee or action, which logs its number and what it sees.
#[derive(Clone)]
pub struct Code {
    pub id: usize,
    pub sights: Vec<Sight>,
}

#[derive(Clone, PartialEq)]
pub enum Sight {
    State,
    Active,
    Elapsed,
    Ticks,
    Previous,
    Payload,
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
        matches!(&self.trigger, Trigger::Events(events, _) if events.contains(&event))
    }

    pub fn codes(&self) -> impl Iterator<Item = &Code> {
        let actions =
            self.arms.iter().map(|(_, effect)| effect).chain([&self.effect]).flat_map(|effect| &effect.action);
        self.guard.iter().chain(&self.scrutinee).chain(actions)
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
        self.lineage(inner).contains(&outer)
    }

    pub fn is_region(&self, state: usize) -> bool {
        self.states[self.parent(state)].is_parallel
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
            (Source::Any, Trigger::Hooks(_)) => self.leaves(),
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

    pub fn is_done_row_of(&self, row: &Row, state: usize) -> bool {
        row.trigger == Trigger::Done && self.members(row).contains(&state) && !self.excludes(row, state)
    }

    /// Whether `leaf` or one of its ancestors has a row for `event`.
    pub fn has_row(&self, leaf: usize, event: usize) -> bool {
        let applies = |row: &Row| {
            self.members(row).iter().any(|&source| self.contains(source, leaf)) && !self.excludes(row, leaf)
        };
        self.rows.iter().any(|row| row.is_on(event) && applies(row))
    }

    /// Whether the same time in more ticks must give the same result, unless a timer waits.
    pub fn ignores_tick_counts(&self) -> bool {
        self.rows.iter().all(|row| {
            let counts = match &row.trigger {
                Trigger::Timer(timer) => timer.in_ticks || timer.length == 0,
                Trigger::Hooks(hooks) => hooks.contains(&Hook::Update),
                trigger => *trigger == Trigger::Tick,
            };
            !counts && row.codes().all(|code| !code.sights.contains(&Sight::Ticks))
        })
    }
}
