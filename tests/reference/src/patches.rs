//! A table, and the same table after one to three of the changes that `docs/saves.md` lists.

use std::fmt::Write;

use fastrand::Rng;

/// A state keeps its number through every change. 0 is the machine itself.
#[derive(Clone, Default)]
pub struct Node {
    pub name: String,
    pub alias: Option<String>,
    pub parent: usize,
    pub children: Vec<usize>,
    pub is_parallel: bool,
    /// Names, and defaults.
    pub data: Vec<(String, u32)>,
    /// Each is an `after` of so many milliseconds.
    pub timers: Vec<u32>,
    /// Whether a row pushes it, on each stack around it.
    pub is_pushed: bool,
}

/// The rows follow from the states, so that they fit any change.
#[derive(Clone)]
pub struct Outline {
    pub nodes: Vec<Node>,
}

pub struct Patch {
    pub old: Outline,
    pub new: Outline,
}

impl Outline {
    /// `state`, then its ancestors, without the machine itself.
    pub fn lineage(&self, state: usize) -> Vec<usize> {
        std::iter::successors(Some(state), |&state| Some(self.nodes[state].parent)).take_while(|&it| it != 0).collect()
    }

    pub fn is_leaf(&self, state: usize) -> bool {
        self.nodes[state].children.is_empty()
    }

    fn is_region(&self, state: usize) -> bool {
        self.nodes[self.nodes[state].parent].is_parallel
    }

    /// The innermost region that `state` is or lies in, or else 0.
    pub fn region_of(&self, state: usize) -> usize {
        self.lineage(state).into_iter().find(|&outer| self.is_region(outer)).unwrap_or(0)
    }

    /// In declared order, without those that were removed.
    pub fn states_in(&self, parent: usize) -> Vec<usize> {
        self.nodes[parent].children.iter().flat_map(|&child| [vec![child], self.states_in(child)].concat()).collect()
    }

    fn add(&mut self, parent: usize, rng: &mut Rng) -> usize {
        let id = self.nodes.len();
        let data = Vec::from_iter(rng.bool().then(|| (format!("d{id}"), 1000 * id as u32)));
        let timers = Vec::from_iter(rng.bool().then(|| rng.u32(5..200)));
        self.nodes.push(Node { name: format!("S{id}"), parent, data, timers, ..Node::default() });
        let siblings = &mut self.nodes[parent].children;
        siblings.insert(rng.usize(..=siblings.len()), id);
        id
    }

    fn grow(&mut self, parent: usize, depth: usize, rng: &mut Rng) {
        for _ in 0..rng.usize(2..4) {
            let child = self.add(parent, rng);
            if depth < 3 && self.nodes.len() < 12 && (self.is_region(child) || rng.bool()) {
                self.nodes[child].is_parallel = depth < 2 && rng.u8(..4) == 0;
                self.grow(child, depth + 1, rng);
            } else {
                self.nodes[child].is_pushed = rng.u8(..4) == 0;
            }
        }
    }

    fn detach(&mut self, state: usize) {
        let parent = self.nodes[state].parent;
        self.nodes[parent].children.retain(|&child| child != state);
    }

    fn move_into(&mut self, state: usize, parent: usize) {
        self.detach(state);
        self.nodes[state].parent = parent;
        self.nodes[parent].children.push(state);
    }

    /// `None`, with nothing changed, if the change that it drew does not apply.
    fn change(&mut self, old: &Self, rng: &mut Rng) -> Option<()> {
        let (states, fresh) = (self.states_in(0), self.nodes.len() as u32);
        let (state, other) = (*rng.choice(&states)?, rng.choice([&states[..], &[0]].concat())?);
        let parent = self.nodes[state].parent;
        let can_leave = !self.is_region(state) && self.nodes[parent].children.len() > 1;
        match rng.u8(..20) {
            0..7 => {
                // Anywhere else, two states that were active together might no longer fit together.
                let lies_in_an_old_leaf = self.lineage(other).iter().any(|&it| it < old.nodes.len() && old.is_leaf(it));
                let can_take = !self.is_leaf(other) && !self.nodes[other].is_parallel && !lies_in_an_old_leaf;
                let is_elsewhere = other != parent && !self.lineage(other).contains(&state);
                (can_leave && can_take && is_elsewhere && self.region_of(other) == self.region_of(state))
                    .then_some(())?;
                self.move_into(state, other);
            }
            7..10 if !self.is_region(state) => {
                let wrapped = self.nodes[parent].children.iter().copied().filter(|&it| it == state || rng.bool());
                let wrapped = Vec::from_iter(wrapped);
                let mut wrapper = self.add(parent, rng);
                if rng.u8(..3) == 0 {
                    self.nodes[wrapper].is_parallel = true;
                    self.add(wrapper, rng);
                    wrapper = self.add(wrapper, rng);
                }
                wrapped.into_iter().for_each(|child| self.move_into(child, wrapper));
            }
            10..13 => _ = (self.add(other, rng), self.add(other, rng)),
            13 => rng.shuffle(&mut self.nodes[parent].children),
            14 if self.nodes[state].alias.is_none() => {
                self.nodes[state].alias = Some(std::mem::replace(&mut self.nodes[state].name, format!("N{state}")));
            }
            15 => {
                let data = &mut self.nodes[state].data;
                data.push((format!("e{state}_{}", data.len()), fresh));
            }
            16 => _ = self.nodes[state].data.pop()?,
            17 => self.nodes[state].timers = vec![rng.u32(200..300)],
            18 => _ = self.nodes[state].timers.pop()?,
            19 if can_leave && self.is_leaf(state) => self.detach(state),
            _ => return None,
        }
        Some(())
    }

    fn declarations(&self, parent: usize) -> String {
        let children = self.nodes[parent].children.iter().map(|&child| {
            let Node { name, alias, is_parallel, data, .. } = &self.nodes[child];
            let alias = alias.as_ref().map(|alias| format!("#[fsm(alias = {alias:?})] ")).unwrap_or_default();
            let data = Vec::from_iter(data.iter().map(|(name, default)| format!("{name}: u32 = {default}"))).join(", ");
            let data = if data.is_empty() { data } else { format!("({data})") };
            let inside = if self.is_leaf(child) { String::new() } else { self.declarations(child) };
            format!("{alias}{}{name}{data} {inside}", if *is_parallel { "parallel " } else { "" })
        });
        format!("{{ {} }}", Vec::from_iter(children).join(", "))
    }

    /// Whether a row pushes `state`.
    pub fn can_cover(&self, state: usize) -> bool {
        !self.is_region(state) && self.pushed_in(state).next().is_some()
    }

    fn pushed_in(&self, state: usize) -> impl Iterator<Item = usize> {
        self.states_in(state).into_iter().chain([state]).filter(|&inner| self.nodes[inner].is_pushed)
    }

    /// The table. `Go…` goes to a leaf, and `Push…` pushes one or a state around it.
    pub fn text(&self) -> String {
        let options = "serde, clock, stack = 3, allow(shadowed, unreachable, dead_end, unused, reenter)";
        let mut text = format!("#[fsm({options})] pub machine; states {}\n", self.declarations(0));
        for state in self.states_in(0) {
            let Node { name, parent, data, timers, .. } = &self.nodes[state];
            if self.is_leaf(state) {
                writeln!(text, "* + Go{state} => {name};").unwrap();
            }
            for pushed in self.pushed_in(state).filter(|_| self.can_cover(state)) {
                let siblings = self.nodes[*parent].children.iter().map(|&sibling| self.nodes[sibling].name.as_str());
                let inner = if pushed == state { String::new() } else { format!("{{ {} }}", self.nodes[pushed].name) };
                let sources = Vec::from_iter(siblings).join(" | ");
                writeln!(text, "{sources} + Push{pushed}In{state} => push {name} {inner};").unwrap();
            }
            data.iter()
                .for_each(|(datum, _)| writeln!(text, "{name} + update do *{datum} += 1 + self.ticks();").unwrap());
            timers.iter().for_each(|millis| writeln!(text, "{name} + after({millis}ms) => stay;").unwrap());
        }
        text
    }
}

pub fn patch(seed: u64) -> Patch {
    let (rng, mut old) = (&mut Rng::with_seed(seed), Outline { nodes: vec![Node::default()] });
    old.grow(0, 1, rng);
    let mut new = old.clone();
    for _ in 0..rng.u8(1..4) {
        while new.change(&old, rng).is_none() {}
    }
    Patch { old, new }
}
