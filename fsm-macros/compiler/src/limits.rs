//! How large a table may be. `docs/limits.md` states these; they may rise but never fall.

pub const STATES: usize = 8_192;
pub const EVENTS: usize = 8_192;
pub const ROWS: usize = 32_768;
pub const RULES: usize = 1_024;
/// Levels of states within states.
pub const DEPTH: usize = 64;
/// Leaves that are active at once.
pub const REGIONS: usize = 512;
/// Rows counted once for each member and event. Timers are numbered in a `u16`.
pub const EXPANDED_ROWS: usize = 65_535;
/// Typed methods, plus the variants of their outcome enums.
pub const TYPED_ITEMS: usize = 131_072;
/// The values of `stack = N`, `history = N` and `defer = N`.
pub const CAPACITY: usize = 4_096;
/// Saved states that a machine has room for, counting stacks within stacks.
pub const SAVED_STATES: u64 = 16_384;
/// Raised events that can wait at once.
pub const QUEUE: u64 = 4_096;
/// Distinct `cfg` conditions and parts of one table. Each takes one of the 128 levels to which macros may nest.
pub const CONDITIONS_AND_PARTS: usize = 64;
/// The `use`s of a table and of the parts within it.
pub const USES: usize = 1_024;
/// Brackets within brackets, which bounds recursion over tokens.
pub const BRACKETS: usize = 200;
/// Tokens in one type, which bounds recursion in syn.
pub const TYPE_TOKENS: usize = 500;

/// Past this many names in rows, an editor cannot go from them to their declarations.
pub const LINKED_NAMES: usize = 4_096;
/// Past these, the docs have no diagram.
pub const DRAWN_STATES: usize = 256;
pub const DRAWN_ARROWS: usize = 1_200;
/// Steps of analysis, for what multiplies in ways that the counts above miss.
const WORK: usize = 12_000_000;

/// Steps for one rule. It is tried exactly with the first, then roughly, and then exactly up to the last.
pub const QUICK_PROOF: usize = 1_000_000;
pub const ROUGH_PROOF: usize = 8_000_000;
pub const EXACT_PROOF: usize = 32_000_000;

/// The ways in the graph that a handbook plays, and the steps to work them out.
#[cfg(feature = "tool")]
pub const PLAYED_WAYS: usize = 100_000;
#[cfg(feature = "tool")]
pub const PLAYED_WORK: usize = 100_000_000;

/// Counts analysis work, so that a table that explodes is refused instead of hanging the build.
#[derive(Default)]
pub struct Budget {
    spent: usize,
}

/// The table is too complex to analyse.
#[derive(Debug, PartialEq, Eq)]
pub struct OverBudget;

impl Budget {
    pub fn spend(&mut self, steps: usize) -> Result<(), OverBudget> {
        self.spent = self.spent.saturating_add(steps);
        if self.spent > WORK { Err(OverBudget) } else { Ok(()) }
    }
}
