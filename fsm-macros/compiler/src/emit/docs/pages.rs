//! The docs of each state, tag, event and typed call.

use super::machine;
use super::rows::{LISTED, Links};
use crate::analyse::Plan;
use crate::emit::common::names::Names;
use crate::escape::escaped;
use crate::lean::Lean;
use crate::model::{EventId, ROOT, Row, StateId, Tag, Trigger};
use crate::ordered::Set;
use crate::spelling;

/// An ordinary build documents a table of up to this many rows too, for an editor to show.
const ROWS_FOR_EDITORS: usize = 256;

pub struct Docs<'a> {
    plan: &'a Plan<'a>,
    names: &'a Names,
    /// `None` where only summaries are written.
    reader: Option<Reader>,
    /// By state: the rows that start from it, and those that name it as their target.
    from: Vec<Vec<usize>>,
    to: Vec<Vec<usize>>,
}

impl<'a> Docs<'a> {
    pub fn new(plan: &'a Plan<'a>, names: &'a Names, reader: Option<Reader>) -> Self {
        let (rows, states) = (&plan.model.rows, plan.tree.states.len());
        let reader =
            reader.filter(|&reader| reader == Reader::Rustdoc || plan.lowered.members.len() <= ROWS_FOR_EDITORS);
        let (mut from, mut to) = (vec![Vec::new(); states], vec![Vec::new(); states]);
        for (index, row) in rows.iter().enumerate().filter(|_| reader.is_some()) {
            row.sources.iter().for_each(|source| from[source.state.0].push(index));
            let targets = row.target.jumps().into_iter().concat_map(|jump| jump.destinations());
            targets
                .map(|named| named.state.id)
                .gather::<Set<_>>()
                .into_iter()
                .for_each(|state| to[state.0].push(index));
        }
        Self { plan, names, reader, from, to }
    }

    /// Links from the module in which the macro was called.
    fn links(&self) -> Links<'_> {
        Links { model: self.plan.model, names: self.names, prefix: "" }
    }

    fn detailed(&self, write: impl FnOnce() -> String) -> String {
        self.reader.map(|_| write()).unwrap_or_default()
    }

    /// A titled list, or nothing if there are no rows.
    fn list(&self, title: &str, rows: impl IntoIterator<Item = usize>, links: Links) -> String {
        let mut rows = rows.into_iter();
        let items = rows.by_ref().take(LISTED).map(|row| format!("- {}\n", links.row(&self.plan.model.rows[row])));
        let mut items: String = items.gather();
        if rows.next().is_some() {
            items += &format!("- and more, which the page of {} lists\n", links.machine());
        }
        if items.is_empty() { items } else { format!("\n\n**{title}**\n\n{items}") }
    }

    /// The rows of one kind that apply in `state`, its ancestors' included, in table order.
    fn applying(&self, state: StateId, is_wanted: impl Fn(&Row) -> bool) -> Set<usize> {
        let model = self.plan.model;
        let applies = |&row: &usize| is_wanted(&model.rows[row]) && !model.excludes(&model.rows[row], state);
        let by_ancestor = |outer: StateId| self.from[outer.0].iter().copied().filter(applies).take(LISTED + 1);
        self.plan.tree.lineage(state).concat_map(by_ancestor).gather()
    }

    pub fn machine(&self) -> String {
        self.detailed(|| machine::page(self.links(), self.reader == Some(Reader::Rustdoc)))
    }

    pub fn state(&self, state: StateId) -> String {
        self.detailed(|| self.describe(state, self.links()))
    }

    fn describe(&self, id: StateId, links: Links) -> String {
        let (tree, state, parent) = (self.plan.tree, &self.plan.tree[id], self.plan.tree.parent(id));
        let mut facts = Vec::new();
        match (parent, tree.is_region(id), tree.is_initial(id)) {
            (ROOT, _, true) => facts.push("The machine starts here.".to_owned()),
            (ROOT, ..) => {}
            (_, true, _) => facts.push(format!("It is a region of {}.", links.state(parent))),
            (_, _, true) => facts.push(format!("It is the initial state of {}.", links.state(parent))),
            _ => facts.push(format!("It lies in {}.", links.state(parent))),
        }
        if !state.is_leaf() {
            let kind = if state.is_parallel { "regions" } else { "children" };
            facts.push(format!("Its {kind} are {}.", links.states(&state.children)));
        }
        if state.is_final {
            facts.push(if parent == ROOT { "It finishes the machine." } else { "It is final." }.to_owned());
        }
        let data: Vec<String> = tree
            .path(ROOT, id)
            .into_iter()
            .concat_map(|owner| &tree[owner].data)
            .map(|datum| {
                let default = datum.default.as_ref().map(|default| format!(" = {}", default.text)).unwrap_or_default();
                format!(
                    "<code>{}</code>",
                    escaped(&format!("{}: {}{default}", spelling::text(&datum.name), datum.ty.text))
                )
            })
            .gather();
        facts.extend((!data.is_empty()).then(|| format!("Data: {}.", data.join(", "))));

        let (is_running, is_timer) = (!tree.finishes_machine(id), |row: &Row| matches!(row.trigger, Trigger::Timer(_)));
        let own_hooks = self.from[id.0].iter().copied().filter(|&row| self.plan.model.rows[row].is_hook());
        [
            format!("\n\n{}", facts.join(" ")),
            self.list("Rows that lead here", self.to[id.0].iter().copied(), links),
            self.list("Rows from here", self.applying(id, |row| is_running && !row.is_hook() && !is_timer(row)), links),
            self.list("Timers", self.applying(id, is_timer), links),
            self.list("Hooks", own_hooks, links),
        ]
        .concat()
    }

    pub fn wrapper(&self, leaf: StateId) -> String {
        let links = Links { prefix: "super::", ..self.links() };
        match self.reader {
            Some(_) => {
                format!("A {} in which {} is active.{}", links.machine(), links.state(leaf), self.describe(leaf, links))
            }
            None => format!("The machine while `{}` is active.", self.plan.tree[leaf].name),
        }
    }

    pub fn tag(&self, tag: &Tag) -> String {
        self.detailed(|| format!("\n\nIts members are {}.", self.links().states(&tag.members)))
    }

    pub fn event(&self, event: EventId) -> String {
        self.detailed(|| {
            let rows: Set<usize> = self.plan.schedule.on_event[event.0].iter().map(|member| member.row.index).gather();
            self.list("Rows", rows, self.links())
        })
    }

    pub fn typed_call(&self, leaf: StateId, event: EventId) -> String {
        if self.reader.is_none() {
            return format!("Handles `{}`.", self.plan.model.event(event).name);
        }
        let rows = self.applying(leaf, |row| row.events().contains(&event));
        format!("Handles {}.{}", self.links().event(event), self.list("Rows", rows, self.links()))
    }
}

/// Who the expansion is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reader {
    Compiler,
    Rustdoc,
}
