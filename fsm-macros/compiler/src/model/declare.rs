//! Builds the state tree and the list of events, and checks the declared names.

use proc_macro2::{Ident, Span};

use super::parts::STAND_IN;
use super::table::{Event, Model};
use super::tree::{ROOT, State, StateId, Tree};
use crate::findings::{Finding, Findings};
use crate::lean::Lean;
use crate::ordered::Map;
use crate::rust::tokens;
use crate::syntax::{self, Datum};
use crate::{limits, spelling};

pub fn declare(
    mut table: syntax::Table,
    tags: &[syntax::Tag],
    [rows, rules]: [usize; 2],
    findings: &mut Findings,
) -> Option<Model> {
    if table.is_garbled {
        return None;
    }
    if table.machine.is_part && !table.is_for_picture {
        add_stand_in(&mut table);
    }
    let Some(states) = table.states.filter(|states| !states.items.is_empty()) else {
        if !table.broken_rows.iter().any(|row| tokens::words(row).contains("states")) {
            let place = table.machine.keyword.unwrap_or(Span::call_site());
            findings.add(
                Finding::new(place, "this table declares no states")
                    .help("add a line such as `states Idle, Run;`; the first state is the initial one"),
            );
        }
        return None;
    };
    let mut tree =
        Tree { states: vec![State::root()], leaves: Vec::new(), has_regions: false, is_open: table.machine.is_part };
    add_children(&mut tree, ROOT, states.items, findings);

    let (event_attributes, events) = table.events.map(|list| (list.attributes, list.items)).unzip();
    let mut events = events.unwrap_or_default();
    events.append(&mut table.part_events);
    let counts = [
        (tree.states.len() - 1 + tags.len(), limits::STATES, "states and tags"),
        (events.len(), limits::EVENTS, "events"),
        (rows, limits::ROWS, "rows"),
        (rules, limits::RULES, "rules"),
    ];
    if let Some((count, limit, what)) = counts.into_iter().find(|(count, limit, _)| count > limit) {
        findings.add(
            Finding::new(states.keyword, format!("this table has {count} {what}, and the limit is {limit}"))
                .help("split it into several machines"),
        );
        return None;
    }

    let declared = tree.ids().filter(|&state| !tree.is_open || tree[state].name != STAND_IN);
    let state_names = declared.map(|state| (&tree[state].ident, "state"));
    let names_are_usable = [
        check_names(state_names.chain(tags.iter().map(|tag| (&tag.name, "tag"))), findings),
        check_names(events.iter().map(|event| (&event.name, "event")), findings),
        check_variables(&table.machine, &tree, findings),
    ];

    names_are_usable.into_iter().all(|usable| usable).then(|| Model {
        machine: table.machine,
        state_names: tree
            .ids()
            .map(|state| (tree[state].name.clone(), Some(state)))
            .chain(tags.iter().map(|tag| (spelling::text(&tag.name), None)))
            .gather(),
        tree,
        state_attributes: states.attributes,
        events: events.into_iter().map(|declared| Event { name: spelling::text(&declared.name), declared }).gather(),
        event_attributes,
        tags: Vec::new(),
        rows: Vec::new(),
        rules: Vec::new(),
        included: table.included,
        excused: table.broken_rows.iter().concat_map(tokens::words).gather(),
        references: Vec::new(),
    })
}

fn add_stand_in(part: &mut syntax::Table) {
    let (keyword, attributes) = (Span::call_site(), syntax::Attributes::default);
    let list = part.states.get_or_insert_with(|| syntax::List { attributes: attributes(), keyword, items: Vec::new() });
    list.items.push(syntax::State {
        attributes: attributes(),
        name: Ident::new(STAND_IN, keyword),
        final_keyword: None,
        parallel_keyword: None,
        data: Vec::new(),
        children: Vec::new(),
    });
}

fn add_children(tree: &mut Tree, parent: StateId, children: Vec<syntax::State>, findings: &mut Findings) {
    let first_leaf = tree.leaves.len();
    if children.is_empty() {
        tree.leaves.push(parent);
    }
    for child in children {
        let (id, name, is_leaf) = (StateId(tree.states.len()), spelling::text(&child.name), child.children.is_empty());
        if let Some(keyword) = child.final_keyword.filter(|_| !is_leaf) {
            findings.add(
                Finding::new(keyword, format!("`{name}` has children, so it cannot be final"))
                    .help(format!("mark a child as `final`, and react with `{name} + done => …`")),
            );
        }
        if let Some(keyword) = child.parallel_keyword.filter(|_| is_leaf) {
            findings.add(
                Finding::new(keyword, format!("`{name}` is parallel but has no regions"))
                    .help(format!("list them, as in `parallel {name} {{ Legs {{ … }}, Gun {{ … }} }}`")),
            );
        }
        let is_parallel = child.parallel_keyword.is_some() && !is_leaf;
        tree.has_regions |= is_parallel && child.children.len() > 1;
        tree.states[parent.0].children.push(id);
        tree.states.push(State {
            ident: child.name,
            name,
            attributes: child.attributes,
            is_final: child.final_keyword.is_some() && is_leaf,
            is_parallel,
            data: child.data,
            parent: Some(parent),
            depth: tree[parent].depth + 1,
            ..State::root()
        });
        add_children(tree, id, child.children, findings);
    }
    tree.states[parent.0].end = StateId(tree.states.len());
    tree.states[parent.0].leaves = first_leaf..tree.leaves.len();
}

/// Whether `ident` can name a state, tag or event. If not, says why.
pub fn check_spelling(ident: &Ident, kind: &str, findings: &mut Findings) -> bool {
    let name = spelling::text(ident);
    let finding = if name == "ALL" {
        Finding::new(ident, format!("`ALL` is the generated list of all {kind}s, so it cannot name one"))
            .help("write `All`")
    } else if spelling::is_reserved(&name) {
        let capitalised = Some(spelling::camel_case(&name)).filter(|name| name.starts_with(char::is_alphabetic));
        Finding::new(ident, format!("the {kind} `{name}` must start with a capital letter")).help(format!(
            "write `{}`; lower-case words are kept for keywords",
            capitalised.unwrap_or("Name".to_owned())
        ))
    } else {
        return true;
    };
    findings.add(finding);
    false
}

fn declared_twice(first: &Ident, second: &Ident, help: &str, findings: &mut Findings) {
    findings.add(Finding::new(second, format!("`{second}` is declared twice")).help(help));
    findings.add(Finding::new(first, format!("the first `{first}` is declared here")));
}

fn check_names<'a>(names: impl Iterator<Item = (&'a Ident, &'static str)>, findings: &mut Findings) -> bool {
    let (mut seen, mut spellings) = (Map::new(), Spellings::default());
    let mut usable = true;
    for (ident, kind) in names {
        usable &= check_spelling(ident, kind, findings);
        if let Some(first) = seen.insert(spelling::text(ident), ident) {
            let help = if kind == "event" {
                "remove or rename one"
            } else {
                "rename one; states and tags have one name each in the whole table, also under different parents"
            };
            declared_twice(first, ident, help, findings);
            usable = false;
        } else {
            usable &= spellings.add(ident, findings);
        }
    }
    usable
}

/// Finds names that differ only in case or underscores, from which the same names would be derived.
#[derive(Default)]
pub struct Spellings(Map<String, Ident>);

impl Spellings {
    /// Whether the name is distinct.
    pub fn add(&mut self, name: &Ident, findings: &mut Findings) -> bool {
        let (text, snake) = (spelling::text(name), spelling::snake_case(&spelling::text(name)));
        let first = self.0.get_or_insert_with(snake.clone(), || name.clone());
        let is_distinct = spelling::text(first) == text || spelling::is_reserved(&text);
        if !is_distinct {
            findings.add(
                Finding::new(name, format!("`{name}` and `{first}` are both `{snake}` in snake case"))
                    .help(format!("if they are the same thing, write `{first}`; otherwise rename one")),
            );
            findings.add(Finding::new(&*first, format!("`{first}` is here")));
        }
        is_distinct
    }
}

/// For a `datum` that a part has brought. `other` is what has its name.
fn clash_at_use(datum: &Datum, other: &str) -> Option<Finding> {
    let written = &datum.origin.outermost()?.included.written;
    let message = format!(
        "the part `{}` brings the datum `{}: {}`, which clashes with {other}",
        written.name, datum.name, datum.ty.text
    );
    Some(Finding::new(written.place, message).help("rename one; or use the part with `as`, which prefixes its names"))
}

/// Parameters and data are variables in the same code, so their names must tell them apart.
fn check_variables(machine: &syntax::Machine, tree: &Tree, findings: &mut Findings) -> bool {
    let before = findings.list.len();
    let mut parameters = Map::new();
    for parameter in &machine.parameters {
        if let Some(first) = parameters.insert(spelling::text(&parameter.name), &parameter.name) {
            declared_twice(first, &parameter.name, "rename one", findings);
        }
    }
    if let Some(lifetime) =
        machine.error.iter().concat_map(|ty| &ty.lifetimes).find(|it| !machine.generics.declares_lifetime(it))
    {
        findings.add(
            Finding::new(lifetime, "an error can borrow only for a lifetime of the machine")
                .help("use an owned type, or write `'static`, as in `error &'static str;`"),
        );
    }

    // States come in declared order, so if any two with one name clash, two neighbours do.
    let mut data = Map::new();
    for (state, datum) in tree.ids().concat_map(|state| tree[state].data.iter().map(move |datum| (state, datum))) {
        let name = spelling::text(&datum.name);
        if let Some(lifetime) = datum.ty.lifetimes.iter().find(|name| !machine.generics.declares_lifetime(name)) {
            let help = "use an owned type, pass the reference as a parameter of the machine, or declare a lifetime, \
            as in `machine Parser<'a>;` with `text: &'a str`";
            findings
                .add(Finding::new(lifetime, "a state's data can borrow only for a lifetime of the machine").help(help));
        }
        if let Some(parameter) = parameters.get(&name) {
            if let Some(finding) = clash_at_use(datum, &format!("the parameter `{name}`")) {
                findings.add(finding);
                continue;
            }
            declared_twice(parameter, &datum.name, "rename one; rows see both the parameters and the data", findings);
        }
        let Some((other_state, other)) = data.insert(name.clone(), (state, datum)) else { continue };
        let clashes = tree.can_be_active_together(other_state, state) || other.ty.text != datum.ty.text;
        let in_state = |state: StateId, datum: &Datum| format!("`{name}: {}` in `{}`", datum.ty.text, tree[state].name);
        let at_use =
            clash_at_use(datum, &in_state(other_state, other)).or(clash_at_use(other, &in_state(state, datum)));
        if let Some(finding) = at_use.filter(|_| clashes) {
            findings.add(finding);
        } else if other_state == state {
            declared_twice(&other.name, &datum.name, "rename one", findings);
        } else if tree.can_be_active_together(other_state, state) {
            let help = format!(
                "rename one, since `{}` and `{}` can be active together",
                tree[other_state].name, tree[state].name
            );
            declared_twice(&other.name, &datum.name, &help, findings);
        } else if other.ty.text != datum.ty.text {
            let message = format!(
                "`{name}` is a `{}` here, but a `{}` in `{}`",
                datum.ty.text, other.ty.text, tree[other_state].name
            );
            findings.add(
                Finding::new(datum.ty.place, message)
                    .help("write the same type in both, or rename one; `state_data()` has one field for each name"),
            );
            findings.add(Finding::new(other.ty.place, format!("the other type of `{name}` is here")));
        }
    }
    findings.list.len() == before
}
