//! Expands each row into its members, and gives each its moves.

use super::done::can_be_done;
use super::moves::{self, Rules};
use super::popping::{self, stacks_around};
use super::route::Route;
use super::steps::{Act, Move};
use crate::lean::Lean;
use crate::limits::{Budget, OverBudget};
use crate::model::{Effect, Jump, Model, ROOT, Row, Source, StateId, Trigger};
use crate::ordered::{Map, Set};

/// Every move of a machine.
pub struct Lowered<'a> {
    /// In table order.
    pub members: Vec<Member<'a>>,
    /// Members that have no meaning, and were left out.
    pub faults: Vec<Fault>,
    pub start: Move<'a>,
    pub stop: Move<'a>,
    /// How `force` and `back` go to each leaf. Empty if the machine has neither.
    pub jumps: Vec<Move<'a>>,
    /// For each parent that a row pushes a child of, the children from which a `pop` can still follow.
    pub can_pop: Map<StateId, Set<StateId>>,
}

/// An index into `Lowered::members`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct MemberId(pub usize);

/// A row with one of its sources.
pub struct Member<'a> {
    pub id: MemberId,
    pub row: &'a Row,
    pub source: StateId,
    /// One for each arm of a `match`, else just one.
    pub moves: Vec<Move<'a>>,
}

/// Why a member has no meaning.
pub struct Fault {
    pub row: usize,
    pub source: Source,
    pub kind: FaultKind,
}

#[derive(Debug, PartialEq, Eq)]
pub enum FaultKind {
    FromFinal,
    /// The index of the arm, and the parallel state between whose regions it would go.
    AcrossRegions(usize, StateId),
    PushOfRegion,
    PushFromOutside,
    NothingToPop,
    NeverDone,
}

pub fn lower<'a>(model: &'a Model, budget: &mut Budget) -> Result<Lowered<'a>, OverBudget> {
    let (tree, can_pop) = (&model.tree, popping::can_pop(model, budget)?);
    let remembers = model.destinations().any(|named| named.recall.is_some());
    let rules = Rules {
        tree,
        can_pop: &can_pop,
        remembers,
        records: model.machine.options.history.is_some(),
        announces: model.has_transition_hook(),
    };
    let (mut members, mut faults) = (Vec::new(), Vec::new());
    for row in &model.rows {
        // A hook is kept, since a saved state runs it even where `except` names that state.
        for &source in row.sources.iter().filter(|source| row.is_hook() || !model.excludes(row, source.state)) {
            budget.spend(tree[source.state].children.len() * usize::from(matches!(row.trigger, Trigger::Done)))?;
            match fault(&rules, row, source.state) {
                Some(kind) => faults.push(Fault { row: row.index, source, kind }),
                None => {
                    let moves = moves_of(&rules, row, source.state, budget)?;
                    members.push(Member { id: MemberId(members.len()), row, source: source.state, moves });
                }
            }
        }
    }
    let jumps = tree.leaves.iter().filter(|_| model.can_bypass_table()).map(|&leaf| rules.jump(leaf)).gather();
    Ok(Lowered { members, faults, start: moves::start_in(tree, ROOT), stop: moves::stop(), jumps, can_pop })
}

fn fault(rules: &Rules, row: &Row, source: StateId) -> Option<FaultKind> {
    let tree = rules.tree;
    if row.is_hook() {
        return None;
    }
    if tree[source].is_final {
        return Some(FaultKind::FromFinal);
    }
    if matches!(row.trigger, Trigger::Done) && (source == ROOT || !can_be_done(tree, source, &|_| true)) {
        return Some(FaultKind::NeverDone);
    }
    row.target.jumps().into_iter().enumerate().find_map(|(arm, jump)| match jump {
        Jump::Go(to) if tree.are_orthogonal(source, to.state.id) => {
            Some(FaultKind::AcrossRegions(arm, tree.common_ancestor(source, to.state.id)))
        }
        Jump::Push(to) if tree.is_region(to.state.id) => Some(FaultKind::PushOfRegion),
        Jump::Push(to) if !tree.contains(tree.parent(to.state.id), source) => Some(FaultKind::PushFromOutside),
        Jump::Pop if stacks_around(tree, rules.can_pop, source).is_empty() => Some(FaultKind::NothingToPop),
        Jump::Stay | Jump::Go(_) | Jump::Push(_) | Jump::Pop | Jump::Reject(_) | Jump::Defer(_) => None,
    })
}

fn moves_of<'a>(
    rules: &Rules,
    row: &'a Row,
    source: StateId,
    budget: &mut Budget,
) -> Result<Vec<Move<'a>>, OverBudget> {
    // A hook's target is reported as a mistake.
    if row.is_hook() {
        return Ok(vec![Move { row_acts: acts_of(&row.effect), ..moves::stay() }]);
    }
    let (tree, mut moves) = (rules.tree, Vec::new());
    for (index, jump) in row.target.jumps().into_iter().enumerate() {
        let movement = match jump {
            Jump::Stay | Jump::Reject(_) | Jump::Defer(_) => moves::stay(),
            Jump::Go(to) => rules.go(source, &row.except, Route::of(to), budget)?,
            Jump::Push(to) => rules.push(source, &row.except, Route::of(to)),
            Jump::Pop => rules.pop(stacks_around(tree, rules.can_pop, source)),
        };
        let mut own_acts = if let Jump::Reject(Some(error)) = jump { vec![Act::Fail(error)] } else { Vec::new() };
        for named in jump.destinations() {
            let (state, values) = (named.state.id, named.arguments.iter().take(tree[named.state.id].data.len()));
            own_acts.extend(values.enumerate().map(|(index, value)| Act::Give { state, index, value }));
        }
        own_acts.extend(row.target.arms().get(index).into_iter().concat_map(|arm| acts_of(&arm.effect)));
        budget.spend(usize::from(index > 0) + own_acts.len() / 8 + row.effect.raises.len() / 8)?;
        moves.push(Move { own_acts, row_acts: acts_of(&row.effect), ..movement });
    }
    Ok(moves)
}

fn acts_of(effect: &Effect) -> Vec<Act<'_>> {
    effect.action.iter().map(Act::Run).chain(effect.raises.iter().map(Act::Raise)).gather()
}
