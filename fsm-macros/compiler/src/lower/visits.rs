//! The order of work within a step that runs hooks, such as `Step::Exit`, as it visits each active state.

use crate::lean::Lean;
use crate::model::{StateId, Tree};
use crate::syntax::Hook;

/// One part of the visit to a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    FillData,
    StartClock,
    Hooks,
    StartTimers,
    VisitChildren,
    /// Drops all that the state has saved, newest first, with the `exit` hooks of that.
    DiscardSaved,
}

pub fn tasks(hook: Hook) -> &'static [Task] {
    match hook {
        Hook::Enter => &[Task::FillData, Task::StartClock, Task::Hooks, Task::StartTimers, Task::VisitChildren],
        Hook::Resume | Hook::Update => &[Task::Hooks, Task::VisitChildren],
        Hook::Exit => &[Task::VisitChildren, Task::DiscardSaved, Task::Hooks],
        Hook::Suspend => &[Task::VisitChildren, Task::Hooks],
    }
}

/// Whether the hook runs before the active states change.
pub fn is_leaving(hook: Hook) -> bool {
    matches!(hook, Hook::Exit | Hook::Suspend)
}

/// `siblings`, given in declared order. Leaving undoes entering, so it goes backwards.
pub fn in_visiting_order<T>(hook: Hook, mut siblings: Vec<T>) -> Vec<T> {
    if is_leaving(hook) {
        siblings.reverse();
    }
    siblings
}

/// The states of `set` in the order in which their hooks run.
pub fn visit_order(tree: &Tree, hook: Hook, set: &[StateId]) -> Vec<StateId> {
    let mut order = Vec::new();
    for part in in_visiting_order(hook, tree.split(set).gather()) {
        for task in tasks(hook) {
            match task {
                Task::Hooks => order.push(part[0]),
                Task::VisitChildren => order.append(&mut visit_order(tree, hook, &part[1..])),
                Task::FillData | Task::StartClock | Task::StartTimers | Task::DiscardSaved => {}
            }
        }
    }
    order
}
