//! The pieces into which a part's row is cut, and what each takes and gives. A part defines a function for each, and its
//! hosts call those, so both read this.
//!
//! What `let` and arms bind has no type that could be named. So a stage that binds for a later one gives a closure that
//! is that later stage.

use super::acts::{code_of, is_left};
use super::bindings::Carried;
use super::places::Variable;
use super::scope::Wanted;
use super::{guards, payloads};
use crate::emit::common::context::Context;
use crate::lean::Lean;
use crate::lower::{Act, Condition, Member, conditions};
use crate::model::{Row, Target, Trigger};
use crate::rust::{Code, Pattern};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// The time of its `after` or `every`.
    Timer,
    /// Its pattern and its guard.
    Test,
    Attempt,
    Deadline,
    /// The scrutinee and the patterns of a `match` target.
    Choice,
    /// Those of the move with this index.
    Acts(usize),
}

#[derive(Clone, Copy)]
pub struct Stage<'a> {
    pub member: &'a Member<'a>,
    pub kind: Kind,
}

/// How a stage gets the event.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Handover {
    /// As references to its fields.
    Fields,
    /// As a `&mut Option` of the part's event.
    Lent,
    /// As that `Option`, which it gives back. A closure that awaits has its lifetimes fixed too early for a temporary.
    Returned,
    Taken,
}

impl<'a> Stage<'a> {
    /// `None` if the member has no code of that kind.
    pub fn of(member: &'a Member<'a>, kind: Kind) -> Option<Self> {
        let stage = Self { member, kind };
        let is_there = match kind {
            Kind::Test => member.row.guard.is_some() || conditions(member.row).contains(&Condition::Payload),
            Kind::Acts(arm) => !stage.code().is_empty() || stage.early(arm).iter().any(is_give),
            Kind::Timer | Kind::Attempt | Kind::Deadline | Kind::Choice => !stage.code().is_empty(),
        };
        is_there.then_some(stage)
    }

    /// The one that runs once the row has matched.
    pub fn last(member: &'a Member<'a>) -> Option<Self> {
        [Kind::Deadline, Kind::Choice, Kind::Acts(0)].into_iter().find_map(|kind| Self::of(member, kind))
    }

    /// Those that are functions, and not closures.
    pub fn heads(member: &'a Member<'a>) -> impl Iterator<Item = Self> {
        let first = [Kind::Timer, Kind::Test, Kind::Attempt].into_iter().filter_map(|kind| Self::of(member, kind));
        first.chain(Self::last(member)).filter(|stage| !stage.is_closure())
    }

    pub fn row(self) -> &'a Row {
        self.member.row
    }

    pub fn is_closure(self) -> bool {
        match self.kind {
            Kind::Timer | Kind::Test => false,
            Kind::Attempt => !Carried::from_guard(self.row()).is_empty(),
            Kind::Acts(_) if !self.row().target.arms().is_empty() => true,
            Kind::Deadline | Kind::Choice | Kind::Acts(_) => !Carried::to_firing(self.row()).is_empty(),
        }
    }

    /// The closures that it can give.
    pub fn later(self) -> Vec<Self> {
        let of = |kind| Self::of(self.member, kind);
        let next = match self.kind {
            Kind::Test => of(Kind::Attempt).or(Self::last(self.member)),
            Kind::Attempt => Self::last(self.member),
            Kind::Choice => return (0..self.member.moves.len()).filter_map(|arm| of(Kind::Acts(arm))).gather(),
            Kind::Timer | Kind::Deadline | Kind::Acts(_) => None,
        };
        next.into_iter().filter(|stage| stage.is_closure()).gather()
    }

    /// The closures from which it follows.
    pub fn earlier(self) -> Vec<Self> {
        let before = [Kind::Attempt, Kind::Choice].into_iter().filter_map(|kind| Self::of(self.member, kind));
        before.filter(|it| it.is_closure() && it.chain()[1..].iter().any(|later| later.kind == self.kind)).gather()
    }

    /// It, and all that follow from it as closures.
    pub fn chain(self) -> Vec<Self> {
        [self].into_iter().chain(self.later().into_iter().concat_map(Self::chain)).gather()
    }

    /// The acts of an arm that run within the `match`, where its bindings may still borrow: all of an arm that stays,
    /// and the target's values where no one could tell that they come before the `exit` hooks.
    pub fn early(self, arm: usize) -> &'a [Act<'a>] {
        let Some(pattern) = self.row().target.arms().get(arm).map(|arm| &arm.pattern) else { return &[] };
        let movement = &self.member.moves[arm];
        let uses_bindings = |acts| code_of(acts).iter().any(|it| it.mentions.iter().any(|name| pattern.binds(name)));
        let (values, effect) = movement.own_acts.split_at(movement.own_acts.partition_point(is_give));
        if movement.stays() && uses_bindings(effect) {
            effect
        } else if uses_bindings(values)
            && !uses_bindings(effect)
            && code_of(values).iter().all(|it| only_copies(it, pattern))
        {
            values
        } else {
            &[]
        }
    }

    /// For `Kind::Acts`: those of the arm or the target that are not early, and those of the row.
    pub fn acts_apart(self, arm: usize) -> [&'a [Act<'a>]; 2] {
        let movement = &self.member.moves[arm];
        [&movement.own_acts[self.early(arm).len()..], &movement.row_acts]
    }

    pub fn acts(self) -> Vec<Act<'a>> {
        match self.kind {
            Kind::Choice => (0..self.row().target.arms().len()).concat_map(|arm| self.early(arm)).copied().gather(),
            Kind::Acts(arm) => self.acts_apart(arm).concat(),
            Kind::Timer | Kind::Test | Kind::Attempt | Kind::Deadline => Vec::new(),
        }
    }

    pub fn code(self) -> Vec<&'a Code> {
        let row = self.row();
        let own: Vec<&Code> = match (self.kind, &row.trigger, &row.target) {
            (Kind::Timer, Trigger::Timer(timer), _) => timer.delay.code().into_iter().gather(),
            (Kind::Test, ..) => row.guard.iter().gather(),
            (Kind::Attempt, ..) => row.attempt.iter().gather(),
            (Kind::Deadline, ..) => row.deadline().and_then(|it| it.delay.code()).into_iter().gather(),
            (Kind::Choice, _, Target::Match { scrutinee, arms }) => {
                [scrutinee].into_iter().chain(arms.iter().concat_map(|arm| &arm.guard)).gather()
            }
            _ => Vec::new(),
        };
        [own, code_of(&self.acts())].concat()
    }

    /// The variables that its code names, as the part in which it is written calls them.
    pub fn wanted(self) -> Wanted {
        let (row, code) = (self.row(), self.code());
        let seen_in = |arm: usize, code: Vec<&Code>| {
            let of_arm = row.target.arms().get(arm).map(|arm| &arm.pattern);
            Wanted::new(code, &Vec::from_iter(row.binders().into_iter().chain(of_arm)))
        };
        match (self.kind, &row.target) {
            (Kind::Timer, _) => Wanted::new(code, &[]),
            (Kind::Test, _) => guards::wanted_by_guard(row),
            (Kind::Attempt, _) => guards::wanted_after_guard(row, code[0]),
            (Kind::Choice, Target::Match { scrutinee, arms }) => {
                let of_arms = arms
                    .iter()
                    .enumerate()
                    .map(|(index, arm)| seen_in(index, arm.guard.iter().chain(code_of(self.early(index))).gather()));
                of_arms.fold(Wanted::new([scrutinee], &row.binders()), |all, more| all.and(&more))
            }
            (Kind::Acts(arm), _) => {
                let [own, of_row] = self.acts_apart(arm).map(code_of);
                seen_in(arm, own).and(&Wanted::new(of_row, &row.binders()))
            }
            (Kind::Deadline | Kind::Choice, _) => Wanted::new(code, &row.binders()),
        }
    }

    /// Whether the move leaves `variable` behind, for the stage to take.
    pub fn can_take(self, cx: &Context, variable: Variable) -> bool {
        matches!(self.kind, Kind::Acts(arm) if is_left(cx, self.member, &self.member.moves[arm], variable))
    }

    pub fn sees_self(self) -> bool {
        self.kind != Kind::Timer && self.code().iter().any(|code| code.self_span.is_some())
    }

    /// A function has a `self` for its closures to capture, even if it has no use for one.
    pub fn takes_view(self) -> bool {
        if self.is_closure() { self.sees_self() } else { self.chain().into_iter().any(Self::sees_self) }
    }

    /// Whether it may use what the trigger binds. A `match` target hands that on to its arms.
    fn sees_trigger(self) -> bool {
        let code = match self.kind {
            Kind::Choice => self.row().firing_code().gather(),
            Kind::Acts(_) if !self.row().target.arms().is_empty() => Vec::new(),
            _ => self.code(),
        };
        code.iter().any(|code| payloads::mentions_binding(self.row(), code))
    }

    pub fn takes_dt(self) -> bool {
        self.row().alternatives().is_empty() && self.sees_trigger()
    }

    pub fn handover(self, cx: &Context) -> Option<Handover> {
        let (row, sees_payload) = (self.row(), !self.row().alternatives().is_empty() && self.sees_trigger());
        match self.kind {
            Kind::Test => conditions(row).contains(&Condition::Payload).then_some(Handover::Fields),
            Kind::Attempt | Kind::Deadline if self.is_closure() && self.awaits(cx) => {
                sees_payload.then_some(Handover::Returned)
            }
            Kind::Attempt | Kind::Deadline => sees_payload.then_some(Handover::Lent),
            Kind::Timer | Kind::Choice | Kind::Acts(_) => {
                (sees_payload && row.takes_payload).then_some(Handover::Taken)
            }
        }
    }

    pub fn awaits(self, cx: &Context) -> bool {
        let is_async = self.row().origin.author().unwrap_or(&cx.model.machine).is_async;
        is_async && self.kind != Kind::Test && (self.kind != Kind::Timer || self.code()[0].may_await())
    }

    /// Whether it gives a `Result`.
    pub fn can_fail(self) -> bool {
        self.kind == Kind::Attempt && self.row().attempt_can_fail()
            || self.kind == Kind::Choice && self.row().scrutinee_can_fail()
    }

    pub fn raises(self) -> usize {
        self.acts().iter().filter(|act| matches!(act, Act::Raise(_))).count()
    }

    /// Whether it gives a `Call`, with the errors of its acts.
    pub fn notes_errors(self) -> bool {
        let may_fail = |act: &Act| matches!(act, Act::Fail(_)) || matches!(act, Act::Run(action) if action.may_fail());
        self.row().returns_errors && self.acts().iter().any(may_fail)
    }
}

fn is_give(act: &Act) -> bool {
    matches!(act, Act::Give { .. })
}

/// Whether `value` does nothing but read, copy or clone what `pattern` binds.
fn only_copies(value: &Code, pattern: &Pattern) -> bool {
    let is_copy = |method: &&str| value.text.ends_with(&format!(".{method}()")) && value.text.matches('(').count() == 1;
    let is_constant = |name: &String| name.starts_with(char::is_uppercase);
    (!value.facts.has_call || ["clone", "to_owned", "to_string", "to_vec"].iter().any(is_copy))
        && !value.facts.calls_a_macro
        && !value.may_await()
        && value.mentions.iter().all(|name| pattern.binds(name) || is_constant(name))
}
