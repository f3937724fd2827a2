//! The resolved table.

use std::fmt;
use std::rc::Rc;

use proc_macro2::{Delimiter, Ident, Span, TokenTree};

use super::tree::{ROOT, StateId, Tree};
use crate::findings::Lint;
use crate::lean::Lean;
use crate::ordered::{Map, Set};
use crate::rust::{Code, Pattern, has_fragment, tokens};
use crate::spelling;
use crate::syntax::{self, Attributes, Chains, Deadline, Included, Machine, Origin, Plain, Wording, Written};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct EventId(pub usize);

/// A name in a row, and what it refers to.
pub struct Use<T> {
    pub id: T,
    pub ident: Ident,
}

pub type Trigger = syntax::Trigger<Use<EventId>>;
pub type Target = syntax::Target<Use<StateId>, Use<EventId>>;
pub type Arm = syntax::Arm<Use<StateId>, Use<EventId>>;
pub type Jump = syntax::Jump<Use<StateId>>;
pub type Destination = syntax::Destination<Use<StateId>>;
pub type Raise = syntax::Raise<Use<EventId>>;
pub type Effect = syntax::Effect<Use<EventId>>;

pub struct Model {
    pub machine: Machine,
    pub tree: Tree,
    pub state_attributes: Attributes,
    /// Each state by its name, and `None` for each tag.
    pub state_names: Map<String, Option<StateId>>,
    pub events: Vec<Event>,
    /// `None` where the events are taken from the rows.
    pub event_attributes: Option<Attributes>,
    pub tags: Vec<Tag>,
    pub rows: Vec<Row>,
    pub rules: Vec<Rule>,
    /// The `use`s, whose parts are in place.
    pub included: Vec<Rc<Included>>,
    /// Words in rows that had to be left out. Findings about them would only be echoes.
    pub excused: Set<String>,
    /// Every place where a row, a rule or a tag names something, for editors.
    pub references: Vec<(Namespace, Ident)>,
}

/// The generated enum that a name is a variant of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Namespace {
    State,
    Group,
    Event,
}

pub struct Event {
    pub name: String,
    pub declared: syntax::Event,
}

pub struct Tag {
    pub ident: Ident,
    pub name: String,
    pub attributes: Attributes,
    pub members: Vec<StateId>,
}

pub struct Rule {
    pub written: syntax::Rule,
    /// The states of each of its lists, with tags expanded.
    pub lists: Vec<Set<StateId>>,
}

pub struct Row {
    /// Its place in `Model::rows`.
    pub index: usize,
    pub attributes: Attributes,
    pub is_wildcard: bool,
    /// The members. For `*`, that is the root, or each leaf on a hook or timer.
    pub sources: Vec<Source>,
    pub except: Set<StateId>,
    pub trigger: Trigger,
    pub guard: Option<Code>,
    pub attempt: Option<Code>,
    pub chains: Chains,
    pub target: Target,
    pub effect: Effect,
    pub written: Written,
    /// Whether the code that runs on firing may use a binding of the trigger.
    pub takes_payload: bool,
    /// Whether the table or the part in which it is written has an `error` line.
    pub returns_errors: bool,
    /// Whether it is a part's `*` within a state. Like any `*`, it sees the clock of the first active leaf.
    pub reads_leaf_clock: bool,
    pub origin: Origin,
}

#[derive(Clone, Copy)]
pub struct Source {
    pub state: StateId,
    pub span: Span,
    /// The index of the tag that brought it in.
    pub tag: Option<usize>,
}

impl Model {
    pub fn event(&self, id: EventId) -> &Event {
        &self.events[id.0]
    }

    pub fn event_ids(&self) -> impl Iterator<Item = EventId> + use<> {
        (0..self.events.len()).map(EventId)
    }

    /// The state that holds the part.
    pub fn parent_of(&self, included: &Included) -> StateId {
        let parent = included.written.parent().and_then(|parent| self.state_named(&spelling::text(parent)));
        parent.unwrap_or(ROOT)
    }

    pub fn use_that_brings(&self, state: StateId) -> Option<&Included> {
        self.included.iter().find(|included| included.states.contains(&self.tree[state].name)).map(|it| &**it)
    }

    /// Those of every `use`.
    pub fn arguments(&self) -> impl Iterator<Item = &Code> {
        self.included.iter().concat_map(|included| &included.written.arguments)
    }

    pub fn state_named(&self, name: &str) -> Option<StateId> {
        *self.state_names.get(name)?
    }

    /// Whether the machine, or the item with these attributes, allows `lint`.
    pub fn allows(&self, lint: Lint, attributes: &Attributes) -> bool {
        self.machine.attributes.allowed.contains(&lint) || attributes.allowed.contains(&lint)
    }

    /// An `allow` on a state covers the states inside it.
    pub fn state_allows(&self, lint: Lint, state: StateId) -> bool {
        self.allows(lint, &self.state_attributes)
            || self.tree.lineage(state).any(|state| self.tree[state].attributes.allowed.contains(&lint))
    }

    /// An `.await` outside a guard, in a machine that is not `async`.
    pub fn stray_await(&self) -> Option<Span> {
        let defaults = self.tree.states.iter().concat_map(|state| &state.data).concat_map(|datum| &datum.default);
        let mut code = self.rows.iter().concat_map(Row::later_code).chain(defaults);
        code.find_map(|code| code.facts.awaits).filter(|_| !self.machine.is_async)
    }

    /// Whether `force` or `back` can jump between states without a row.
    pub fn can_bypass_table(&self) -> bool {
        self.machine.options.force || self.machine.options.history.is_some()
    }

    /// Whether it has a rule, or `exhaustive` anywhere.
    pub fn makes_claims(&self) -> bool {
        let states = self.tree.states.iter().map(|state| &state.attributes);
        let mut attributes = states.chain(self.events.iter().map(|event| &event.declared.attributes));
        !self.rules.is_empty()
            || self.machine.attributes.exhaustive.is_some()
            || attributes.any(|attributes| attributes.exhaustive.is_some())
    }

    pub fn has_transition_hook(&self) -> bool {
        self.rows.iter().any(|row| matches!(row.trigger, Trigger::Transition(_)))
    }

    /// Those of its parents, and then those of its tags.
    pub fn group_names(&self) -> impl Iterator<Item = &Ident> {
        let parents = self.tree.ids().filter(|&id| !self.tree[id].is_leaf()).map(|id| &self.tree[id].ident);
        parents.chain(self.tags.iter().map(|tag| &tag.ident))
    }

    /// Whether it has a parent or a tag.
    pub fn has_groups(&self) -> bool {
        !self.tags.is_empty() || self.tree.leaves.len() + 1 < self.tree.states.len()
    }

    pub fn payload_fields(&self) -> impl Iterator<Item = &syntax::Field> {
        self.events.iter().concat_map(|event| &event.declared.payload).concat_map(|payload| &payload.fields)
    }

    /// Every state that a target names.
    pub fn destinations(&self) -> impl Iterator<Item = &Destination> {
        self.rows.iter().concat_map(|row| row.target.jumps()).concat_map(|jump| jump.destinations())
    }

    /// The leaves in `source` in which `row` applies.
    pub fn leaves_served(&self, row: &Row, source: StateId) -> impl Iterator<Item = StateId> {
        let leaves = self.tree.leaves_of(source).iter().copied();
        leaves.filter(|&leaf| self.can_apply_in(row, leaf))
    }

    /// Whether `row` can be tried while `state`, which lies in one of its sources, is active.
    pub fn can_apply_in(&self, row: &Row, state: StateId) -> bool {
        !self.tree.finishes_machine(state) && !self.excludes(row, state)
    }

    /// Whether `except` names `state` or one of its ancestors.
    pub fn excludes(&self, row: &Row, state: StateId) -> bool {
        !row.except.is_empty() && self.tree.lineage(state).any(|state| row.except.contains(&state))
    }
}

impl Event {
    /// Whether `written`, the brackets after its name if any, are those of its declaration.
    pub fn fits(&self, written: Option<&TokenTree>) -> bool {
        match &self.declared.payload {
            None => written.is_none(),
            Some(payload) => {
                tokens::group(written, if payload.is_named { Delimiter::Brace } else { Delimiter::Parenthesis })
                    .is_some()
            }
        }
    }
}

impl<T> fmt::Display for Use<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.ident.fmt(f)
    }
}

/// Writes the parts of a resolved row as plain text.
pub const PLAIN: &dyn Wording<Use<StateId>, Use<EventId>> = &Plain;

/// Whether `code` may ask its `self` about time.
pub fn reads_clock(code: &Code) -> bool {
    code.uses_self_beyond(&["is_in", "state", "previous"])
}

impl Row {
    /// The whole row, without its `;`.
    pub fn text(&self) -> String {
        self.head() + &PLAIN.tail(self.guard.as_ref(), self.attempt.as_ref(), &self.written.target, &self.effect)
    }

    /// Its source and its trigger, which is how messages name a row.
    pub fn head(&self) -> String {
        format!("{} + {}", self.written.source, self.written.trigger)
    }

    /// Its source, with `state` added to its `except`.
    pub fn source_excepting(&self, state: &dyn std::fmt::Display) -> String {
        format!("{} {} {state}", self.written.source, if self.except.is_empty() { "except" } else { "|" })
    }

    pub fn is_hook(&self) -> bool {
        matches!(self.trigger, Trigger::Hooks(_) | Trigger::Update(_) | Trigger::Transition(_))
    }

    /// The code that runs when the row fires: all but its guard and its attempt.
    pub fn firing_code(&self) -> impl Iterator<Item = &Code> {
        self.target.code().into_iter().chain(self.effect.code())
    }

    /// All but its guard.
    pub fn later_code(&self) -> impl Iterator<Item = &Code> {
        self.attempt.iter().chain(self.firing_code())
    }

    pub fn code(&self) -> impl Iterator<Item = &Code> {
        self.guard.iter().chain(self.later_code())
    }

    /// Whether `code`, which is its attempt, its scrutinee or an action, can end in an error.
    pub fn can_fail_in(&self, code: &Code) -> bool {
        self.returns_errors && code.may_fail()
    }

    pub fn attempt_can_fail(&self) -> bool {
        self.attempt.as_ref().is_some_and(|attempt| self.can_fail_in(attempt))
    }

    pub fn scrutinee_can_fail(&self) -> bool {
        matches!(&self.target, Target::Match { scrutinee, .. } if self.can_fail_in(scrutinee))
    }

    /// The time after its `defer for`.
    pub fn deadline(&self) -> Option<&Deadline> {
        if let Target::Plain(Jump::Defer(deadline)) = &self.target { deadline.as_deref() } else { None }
    }

    /// The patterns of its `if let` and `try let`.
    pub fn let_patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.chains.guard.iter().chain(&self.chains.attempt).concat_map(|link| &link.pattern)
    }

    /// What those are matched against.
    pub fn let_values(&self) -> impl Iterator<Item = &Code> {
        self.chains.guard.iter().chain(&self.chains.attempt).filter(|it| it.pattern.is_some()).map(|it| &it.value)
    }

    /// Those patterns, after those of its trigger: all that bind names for the code that runs on firing.
    pub fn binders(&self) -> Vec<&Pattern> {
        self.patterns().into_iter().chain(self.let_patterns()).gather()
    }

    pub fn reads_clock(&self) -> bool {
        self.code().any(reads_clock)
    }

    /// Where its code first calls `self.previous`.
    pub fn reads_previous(&self) -> Option<Span> {
        let members = self
            .code()
            .concat_map(|code| &code.facts.uses)
            .filter(|used| used.name == "self")
            .concat_map(|used| &used.member);
        members.map(|(member, _)| member).find(|member| *member == "previous").map(Ident::span)
    }

    /// Whether a pattern of its trigger, of a `let` or of an arm may bind `name`.
    pub fn may_bind(&self, name: &str) -> bool {
        self.binders()
            .into_iter()
            .chain(self.target.arms().iter().map(|arm| &arm.pattern))
            .any(|pattern| pattern.may_bind(name))
    }

    /// Whether the code that runs on firing mentions a name for which `is_bound` holds in a pattern of the trigger.
    pub fn uses_bound(&self, is_bound: fn(&Pattern, &str) -> bool) -> bool {
        let patterns = self.patterns();
        let is_bound_again = |name: &String| self.let_patterns().any(|it| it.binds(name)) && !self.has_fragment();
        let mut mentions = self.firing_code().concat_map(|code| &code.mentions).filter(|name| !is_bound_again(name));
        !patterns.is_empty()
            && mentions.any(|name| name != "None" && patterns.iter().any(|pattern| is_bound(pattern, name)))
    }

    /// Whether a `macro_rules!` has put a fragment into it.
    pub fn has_fragment(&self) -> bool {
        self.patterns().iter().any(|pattern| has_fragment(&pattern.tokens))
            || self.code().any(|code| has_fragment(&code.tokens))
    }

    /// The patterns of its trigger.
    pub fn patterns(&self) -> Vec<&Pattern> {
        match &self.trigger {
            Trigger::Events(events) => events.iter().filter_map(|event| event.payload.as_ref()).gather(),
            Trigger::Tick(it) | Trigger::Update(it) | Trigger::Transition(it) => it.iter().gather(),
            Trigger::Timer(_) | Trigger::Done | Trigger::Hooks(_) => Vec::new(),
        }
    }

    /// The events of its trigger as they are written, each with its pattern.
    pub fn alternatives(&self) -> &[syntax::EventPattern<Use<EventId>>] {
        if let Trigger::Events(events) = &self.trigger { events } else { &[] }
    }

    /// The events that trigger it, once each.
    pub fn events(&self) -> Set<EventId> {
        self.alternatives().iter().map(|pattern| pattern.event.id).gather()
    }

    /// The names in its patterns that are taken for bindings but could be constants, each with its event.
    pub fn lone_names(&self) -> impl Iterator<Item = (EventId, Ident)> {
        // A part has made sure that they bind.
        self.alternatives().iter().filter(|_| self.origin.is_own()).concat_map(|pattern| {
            let names = pattern.payload.as_ref().and_then(Pattern::lone_names);
            names.into_iter().flatten().map(|name| (pattern.event.id, name))
        })
    }

    /// The code that gives the target's data and the raised payloads, where a `return` would end the whole row.
    pub fn value_code(&self) -> impl Iterator<Item = &Code> {
        let effects = self.target.arms().iter().map(|arm| &arm.effect).chain([&self.effect]);
        let payloads = effects.concat_map(|effect| &effect.raises).concat_map(|raise| &raise.payload);
        self.target.jumps().into_iter().concat_map(|jump| jump.code()).chain(payloads)
    }

    /// Every event that it can raise, over all arms.
    pub fn raised(&self) -> impl Iterator<Item = &Use<EventId>> {
        let effects = self.target.arms().iter().map(|arm| &arm.effect).chain([&self.effect]);
        effects.concat_map(|effect| &effect.raises).map(|raise| &raise.event)
    }
}
