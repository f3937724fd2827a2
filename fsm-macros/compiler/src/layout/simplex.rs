//! Minimises a linear cost under constraints of the form `after - before >= distance`, by the
//! network simplex method. Both layers and horizontal positions are such problems.

use crate::lean::Lean;

/// Past this many steps the solution so far is taken. It always meets the constraints.
const WORK: usize = 6_000_000;

#[derive(Clone, Copy)]
struct Constraint {
    before: usize,
    after: usize,
    distance: i32,
}

/// Variable 0 is the origin. The constraints must form no cycle.
pub struct Problem {
    costs: Vec<i32>,
    constraints: Vec<Constraint>,
}

impl Problem {
    pub fn new(variables: usize) -> Self {
        Self { costs: vec![0; variables], constraints: Vec::new() }
    }

    pub fn variable(&mut self) -> usize {
        self.costs.push(0);
        self.costs.len() - 1
    }

    /// Requires the distance, and pays `weight` for each unit by which the two are apart.
    pub fn separate(&mut self, before: usize, after: usize, distance: i32, weight: i32) {
        self.constraints.push(Constraint { before, after, distance });
        self.costs[before] -= weight;
        self.costs[after] += weight;
    }

    /// Pays `weight` for each unit between two variables, each with an offset, in either direction.
    pub fn attract(&mut self, ends: [(usize, i32); 2], weight: i32) {
        let further = self.variable();
        ends.into_iter().for_each(|(variable, offset)| self.separate(variable, further, offset, weight));
    }

    /// Pays `weight` for each unit by which the two are more than `distance` apart.
    pub fn tether(&mut self, before: usize, after: usize, distance: i32, weight: i32) {
        let further = self.variable();
        self.separate(before, further, distance, weight);
        self.separate(after, further, 0, 0);
    }

    /// The least values that meet the constraints. Every variable must come after variable 0, directly or not.
    pub fn packed(&self) -> Vec<i32> {
        self.longest_paths().values
    }

    /// Adds the steps that it took to `work`.
    pub fn solve(&self, work: &mut usize) -> Vec<i32> {
        let mut tree = self.longest_paths();
        *work += tree.optimise(self, &self.costs);
        tree.values
    }

    /// Where several solutions cost the same, the one that has the variables up to `last` midway between the origin
    /// and `end`. Every weight must be a multiple of a number above `last`.
    pub fn solve_centered(&self, last: usize, end: usize) -> Vec<i32> {
        let mut tree = self.longest_paths();
        let [low, high] = [(0, 1), (end, -1)].map(|(pole, pull)| {
            let mut costs = self.costs.clone();
            costs[1..=last].iter_mut().for_each(|cost| *cost += pull);
            costs[pole] -= pull * last as i32;
            tree.optimise(self, &costs);
            tree.values.clone()
        });
        low.iter().zip(high).map(|(low, high)| (low + high) / 2).gather()
    }

    fn longest_paths(&self) -> Tree {
        let count = self.costs.len();
        let (mut outgoing, mut waiting_for) = (vec![Vec::new(); count], vec![0; count]);
        for (index, constraint) in self.constraints.iter().enumerate() {
            outgoing[constraint.before].push(index);
            waiting_for[constraint.after] += 1;
        }
        let mut tree = Tree { values: vec![i32::MIN; count], parents: vec![0; count], tight: vec![0; count] };
        tree.values[0] = 0;
        let mut ready = vec![0];
        while let Some(variable) = ready.pop() {
            for &index in &outgoing[variable] {
                let Constraint { after, distance, .. } = self.constraints[index];
                if tree.values[variable] + distance > tree.values[after] {
                    (tree.values[after], tree.parents[after], tree.tight[after]) =
                        (tree.values[variable] + distance, variable, index);
                }
                waiting_for[after] -= 1;
                ready.extend((waiting_for[after] == 0).then_some(after));
            }
        }
        tree
    }
}

/// A solution, held together by a spanning tree of constraints that have no slack.
struct Tree {
    values: Vec<i32>,
    parents: Vec<usize>,
    /// The constraint that ties each variable to its parent.
    tight: Vec<usize>,
}

// The loops index by hand because macros are compiled without optimisation, where iterators are slow.
impl Tree {
    /// Returns the steps that it took.
    fn optimise(&mut self, problem: &Problem, costs: &[i32]) -> usize {
        let mut steps = 0;
        while steps < WORK && self.improve(problem, costs).is_some() {
            steps += costs.len() + problem.constraints.len();
        }
        steps
    }

    /// Every variable, each before its parent.
    fn bottom_up(&self) -> Vec<usize> {
        let count = self.parents.len();
        let (parents, mut children, mut order) = (&self.parents[..], vec![0; count], Vec::with_capacity(count));
        let children = &mut children[..];
        let mut variable = 1;
        while variable < count {
            children[parents[variable]] += 1;
            variable += 1;
        }
        variable = 1;
        while variable < count {
            let mut next = variable;
            while next != 0 && children[next] == 0 {
                order.push(next);
                children[next] = -1;
                next = parents[next];
                children[next] -= 1;
            }
            variable += 1;
        }
        order
    }

    /// Moves the subtree that gains most, as far as it can go. Gives `None` at the optimum.
    fn improve(&mut self, problem: &Problem, costs: &[i32]) -> Option<()> {
        let (order, constraints, mut costs) = (self.bottom_up(), &problem.constraints[..], costs.to_vec());
        let (order, costs, parents, tight) = (&order[..], &mut costs[..], &mut self.parents[..], &mut self.tight[..]);
        let (mut root, mut best_gain, mut at) = (0, 0, 0);
        while at < order.len() {
            let variable = order[at];
            costs[parents[variable]] += costs[variable];
            let gain = if constraints[tight[variable]].after == variable { -costs[variable] } else { costs[variable] };
            if gain > best_gain {
                (root, best_gain) = (variable, gain);
            }
            at += 1;
        }
        (best_gain > 0).then_some(())?;

        let (rises, mut moves) = (costs[root] < 0, vec![false; costs.len()]);
        let (moves, values) = (&mut moves[..], &mut self.values[..]);
        while at > 0 {
            at -= 1;
            moves[order[at]] = order[at] == root || moves[parents[order[at]]];
        }
        let (mut blocker, mut room) = (None, i32::MAX);
        while at < constraints.len() {
            let Constraint { before, after, distance } = constraints[at];
            if moves[before] == rises && moves[after] != rises && values[after] - values[before] - distance < room {
                (blocker, room) = (Some(at), values[after] - values[before] - distance);
            }
            at += 1;
        }
        let mut link = blocker?;
        at = 0;
        while at < values.len() {
            if moves[at] {
                values[at] += if rises { room } else { -room };
            }
            at += 1;
        }

        // The subtree now hangs from the blocker, so the path up to its old root turns round.
        let Constraint { before, after, .. } = constraints[link];
        let (mut variable, mut parent) = if rises { (before, after) } else { (after, before) };
        while parent != root {
            let old = (parents[variable], tight[variable]);
            (parents[variable], tight[variable]) = (parent, link);
            (parent, variable, link) = (variable, old.0, old.1);
        }
        Some(())
    }
}

#[test]
fn a_free_variable_goes_to_its_heavier_pull() {
    let mut problem = Problem::new(4);
    problem.separate(0, 1, 10, 9);
    problem.separate(1, 2, 50, 9);
    problem.separate(0, 3, 0, 0);
    problem.attract([(3, 0), (1, 0)], 1);
    problem.attract([(3, 0), (2, 5)], 2);
    assert_eq!(problem.solve(&mut 0)[..4], [0, 10, 60, 65]);
}
