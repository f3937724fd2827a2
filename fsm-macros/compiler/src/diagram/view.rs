//! The part of a chart that one sheet shows.

use super::chart::{Arrow, Chart};
use crate::lean::Lean;
use crate::model::{ROOT, StateId};
use crate::ordered::Set;

#[derive(Clone)]
pub struct View {
    pub top: StateId,
    /// The children of `top` that are drawn in full. Any other node that an arrow needs is only a reference.
    pub children: Set<StateId>,
    /// Whether the insides of those are left to their own sheets.
    pub is_closed: bool,
    pub arrows: Vec<usize>,
}

/// Where a node of the chart is in a view.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sight {
    Shown,
    /// Inside this closed child.
    Hidden(StateId),
    Elsewhere,
}

impl View {
    /// All that lies in `top`, with every arrow that has an end there.
    pub fn inside(chart: &Chart, top: StateId) -> Self {
        let tree = &chart.model.tree;
        let is_inside = |node: usize| tree.contains(top, chart.nodes[node].home);
        let arrows =
            (0..chart.arrows.len()).filter(|&it| is_inside(chart.arrows[it].from) || is_inside(chart.arrows[it].to));
        Self { top, children: tree[top].children.iter().copied().gather(), is_closed: false, arrows: arrows.gather() }
    }

    /// The child of `top` that a node is or lies in.
    fn child_with(&self, chart: &Chart, node: usize) -> Option<StateId> {
        chart.model.tree.child_towards(self.top, chart.place_of(node))
    }

    pub fn sight(&self, chart: &Chart, node: usize) -> Sight {
        match self.child_with(chart, node) {
            Some(child) if !self.children.contains(&child) => Sight::Elsewhere,
            Some(child) if self.is_closed && node != child.0 => Sight::Hidden(child),
            None if chart.place_of(node) != self.top => Sight::Elsewhere,
            _ => Sight::Shown,
        }
    }

    /// The states that are drawn in full, each after its parent.
    pub fn states(&self, chart: &Chart) -> Vec<StateId> {
        let depth = if self.is_closed { 1 } else { usize::MAX };
        let inner = self.children.iter().concat_map(|&child| chart.model.tree.subtree(child).take(depth));
        [self.top].into_iter().filter(|&top| top != ROOT).chain(inner).gather()
    }

    pub fn closed(mut self, chart: &Chart) -> Self {
        let is_within_a_child = |&Arrow { from, to, .. }: &Arrow| {
            self.child_with(chart, from)
                .is_some_and(|child| self.child_with(chart, to) == Some(child) && (from, to) != (child.0, child.0))
        };
        self.arrows = self.arrows.iter().copied().filter(|&it| !is_within_a_child(&chart.arrows[it])).gather();
        Self { is_closed: true, ..self }
    }

    /// Each arrow goes with the child that it starts from, or else with the one that it leads to.
    pub fn halves(&self, chart: &Chart) -> Option<[Self; 2]> {
        let Some(&middle) = self.children.iter().nth(self.children.len() / 2).filter(|_| self.children.len() > 1)
        else {
            let (first, second) = self.arrows.split_at(self.arrows.len() / 2);
            return (!first.is_empty()).then(|| [first, second].map(|it| Self { arrows: it.to_vec(), ..self.clone() }));
        };
        let is_late = |arrow: &Arrow| {
            let own = |node| self.child_with(chart, node).filter(|child| self.children.contains(child));
            own(arrow.from).or(own(arrow.to)).is_some_and(|child| child >= middle)
        };
        Some([false, true].map(|late| Self {
            children: self.children.iter().copied().filter(|&child| (child >= middle) == late).gather(),
            arrows: self.arrows.iter().copied().filter(|&it| is_late(&chart.arrows[it]) == late).gather(),
            ..*self
        }))
    }
}
