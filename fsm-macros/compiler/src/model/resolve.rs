//! Finds what each name in a tag, a rule or a row refers to.
//!
//! A misspelt name is reported and then read as its nearest spelling, so that it causes no
//! further findings. A row that cannot be repaired is left out.

use proc_macro2::{Ident, TokenStream, TokenTree};

use super::declare::{Spellings, check_spelling, declare};
use super::table::{
    Destination, Effect, Event, EventId, Jump, Model, Namespace, Row, Rule, Source, Tag, Target, Trigger, Use,
};
use super::tree::{ROOT, StateId, Tree};
use super::unknown::{Sought, UnknownNames};
use super::{failures, misuse, parts, payloads};
use crate::findings::{Finding, Findings, Place, listed};
use crate::lean::Lean;
use crate::limits::{self, Budget};
use crate::ordered::{Map, Set};
use crate::rust::tokens;
use crate::spelling;
use crate::syntax::{self, Arm, EventPattern, Raise};

const TRIGGER_KEYWORDS: [&str; 10] =
    ["enter", "exit", "suspend", "resume", "update", "transition", "tick", "done", "after", "every"];

#[derive(Clone, Copy)]
enum Named {
    State(StateId),
    Tag(usize),
}

struct Resolver<'a> {
    model: &'a mut Model,
    findings: &'a mut Findings,
    budget: &'a mut Budget,
    states: Map<String, Named>,
    events: Map<String, EventId>,
    spellings: Spellings,
    unknown: UnknownNames,
    is_in_rule: bool,
}

/// Returns `None` if the declarations are too broken to build on, or the table is past a limit.
pub fn build(mut table: syntax::Table, budget: &mut Budget, findings: &mut Findings) -> Option<Model> {
    let (tags, rows) = (std::mem::take(&mut table.tags), std::mem::take(&mut table.rows));
    findings.ok(parts::check_generics(&mut table))?;
    let (broken_rows, rules) = (table.broken_rows.clone(), std::mem::take(&mut table.rules));
    let mut model = declare(table, &tags, [rows.len(), rules.len()], findings)?;
    resolve(&mut model, tags, rules, rows, &broken_rows, budget, findings)?;
    payloads::note_taken_payloads(&mut model);
    Some(model)
}

fn resolve(
    model: &mut Model,
    tags: Vec<syntax::Tag>,
    rules: Vec<syntax::Rule>,
    rows: Vec<syntax::Row>,
    broken_rows: &[TokenStream],
    budget: &mut Budget,
    findings: &mut Findings,
) -> Option<()> {
    let states = model.tree.ids().map(|state| (model.tree[state].name.clone(), Named::State(state)));
    let states = states
        .chain(tags.iter().enumerate().map(|(index, tag)| (spelling::text(&tag.name), Named::Tag(index))))
        .gather();
    let events = model.event_ids().map(|event| (model.event(event).name.clone(), event)).gather();
    let data = model.tree.states.iter().concat_map(|state| &state.data).map(|datum| &datum.name);
    let variables: Set<String> =
        data.chain(model.machine.parameters.iter().map(|it| &it.name)).map(spelling::text).gather();
    let mut resolver = Resolver {
        model,
        findings,
        budget,
        states,
        events,
        spellings: Spellings::default(),
        unknown: UnknownNames::default(),
        is_in_rule: false,
    };
    resolver.tags(tags);
    resolver.link_uses();

    let mut expanded = 0;
    for row in rows {
        let (written, head) = (row.written.tokens.clone(), row.written.head);
        let row = resolver.row(row);
        // A part's rows have been checked where they are written.
        let own = row.iter().filter(|row| row.origin.is_own());
        let mut mistakes: Vec<Finding> =
            own.clone().concat_map(|it| misuse::find(resolver.model, it, &variables)).gather();
        mistakes.extend(own.clone().concat_map(failures::find));
        mistakes.extend(own.filter(|_| resolver.model.machine.is_part).filter_map(parts::check_row));
        let row = row.filter(|_| !mistakes.iter().any(Finding::is_error));
        resolver.findings.list.extend(mistakes);
        match row {
            Some(row) => {
                expanded += row.sources.len() * row.events().len().max(1);
                resolver.model.rows.push(row);
            }
            None => resolver.model.excused.extend(tokens::words(&written)),
        }
        if expanded > limits::EXPANDED_ROWS || resolver.model.events.len() > limits::EVENTS {
            resolver.findings.add(too_many(head));
            return None;
        }
        if resolver.budget.spend(0).is_err() {
            break;
        }
    }
    rules.into_iter().for_each(|rule| resolver.rule(rule));
    broken_rows.iter().for_each(|row| resolver.events_of_broken(row));
    findings.ok(list_all_events(model, expanded))
}

/// Gives each trigger `*` its events, which later rows may have added to. `expanded` counts the rows so far.
fn list_all_events(model: &mut Model, mut expanded: usize) -> Result<(), Finding> {
    for row in &mut model.rows {
        let Some(star) = row.written.any_event else { continue };
        expanded += row.sources.len() * model.events.len().saturating_sub(1);
        if expanded > limits::EXPANDED_ROWS {
            return Err(too_many(row.written.head));
        }
        let events = model.events.iter().enumerate().map(|(index, event)| {
            let mut ident = event.declared.name.clone();
            ident.set_span(star);
            EventPattern { event: Use { id: EventId(index), ident }, payload: None }
        });
        row.trigger = Trigger::Events(events.gather());
    }
    Ok(())
}

fn too_many(head: Place) -> Finding {
    let message = format!(
        "with this row, the table has more than {} events or {} rows, counting one for each state and event in a list",
        limits::EVENTS,
        limits::EXPANDED_ROWS
    );
    Finding::new(head, message).help("give states that share rows a parent, or split the machine")
}

impl Resolver<'_> {
    /// A tag may name earlier tags.
    fn tags(&mut self, tags: Vec<syntax::Tag>) {
        for tag in tags {
            let linked = self.model.references.len();
            let members = self.sources(&tag.members);
            self.model.references.truncate(if tag.attributes.is_from_part { linked } else { usize::MAX });
            if members.is_none() {
                self.model.excused.insert(spelling::text(&tag.name));
            }
            let members = members.into_iter().flatten().map(|source| source.state).gather();
            self.model.tags.push(Tag {
                name: spelling::text(&tag.name),
                ident: tag.name,
                attributes: tag.attributes,
                members,
            });
        }
    }

    fn rule(&mut self, written: syntax::Rule) {
        let linked = self.model.references.len();
        self.is_in_rule = true;
        let lists = each(written.lists.iter().gather(), |list| self.sources(list));
        self.is_in_rule = false;
        self.model.references.truncate(if written.origin.is_own() { usize::MAX } else { linked });
        let lists = lists.map(|lists| lists.iter().map(|list| list.iter().map(|it| it.state).gather()).gather());
        self.model.rules.extend(lists.map(|lists| Rule { written, lists }));
    }

    /// Lets an editor follow the state in each `use`. Rows are not to add an event that is spelt like one of a part.
    fn link_uses(&mut self) {
        for included in self.model.included.clone() {
            included.written.parent().into_iter().for_each(|parent| _ = self.named(parent, &[]));
        }
        for event in self.model.events.iter().filter(|_| self.model.event_attributes.is_none()) {
            self.spellings.add(&event.declared.name, self.findings);
        }
    }

    fn named(&mut self, ident: &Ident, keywords: &[&str]) -> Option<Named> {
        let Some(&named) = self.states.get(&spelling::text(ident)) else {
            let is_other_kind = self.events.contains_key(&spelling::text(ident));
            let sought = Sought { is_event: false, is_other_kind, is_in_rule: self.is_in_rule, keywords };
            return self.unknown.report(ident, sought, self.model, self.findings).map(|meant| self.states[&meant]);
        };
        let is_leaf = matches!(named, Named::State(state) if self.model.tree[state].is_leaf());
        self.model.references.push((if is_leaf { Namespace::State } else { Namespace::Group }, ident.clone()));
        Some(named)
    }

    fn sources(&mut self, names: &[Ident]) -> Option<Vec<Source>> {
        let mut sources = Vec::new();
        let mut is_whole = true;
        for name in names {
            match self.named(name, &[]) {
                Some(Named::State(state)) => sources.push(Source { state, span: name.span(), tag: None }),
                Some(Named::Tag(index)) => match self.model.tags.get(index) {
                    Some(tag) => {
                        self.budget.spend(tag.members.len() * 8).ok()?;
                        is_whole &= !tag.members.is_empty();
                        sources.extend(tag.members.iter().map(|&state| Source {
                            state,
                            span: name.span(),
                            tag: Some(index),
                        }));
                    }
                    None => {
                        self.findings.add(
                            Finding::new(name, format!("the tag `{name}` is used before its declaration ends"))
                                .help("a tag can include only the tags above it"),
                        );
                        is_whole = false;
                    }
                },
                None => is_whole = false,
            }
        }
        if sources.len() > 1 {
            let mut seen = Set::new();
            sources.retain(|source| seen.insert(source.state));
        }
        is_whole.then_some(sources)
    }

    fn event(&mut self, ident: Ident, keywords: &[&str]) -> Option<Use<EventId>> {
        let name = spelling::text(&ident);
        let is_declared = self.model.event_attributes.is_some();
        let id = if let Some(&id) = self.events.get(&name) {
            self.model.references.push((Namespace::Event, ident.clone()));
            id
        } else if is_declared || spelling::is_reserved(&name) {
            let is_other_kind = self.states.contains_key(&name);
            let sought = Sought { is_event: true, is_other_kind, is_in_rule: false, keywords };
            self.unknown.report(&ident, sought, self.model, self.findings).map(|meant| self.events[&meant])?
        } else {
            check_spelling(&ident, "event", self.findings).then_some(())?;
            self.spellings.add(&ident, self.findings);
            let declared = syntax::Event::plain(ident.clone());
            let id = EventId(self.model.events.len());
            self.events.insert(name.clone(), id);
            self.model.events.push(Event { name, declared });
            id
        };
        Some(Use { id, ident })
    }

    /// Where events are taken from the rows, the user's other code expects those of this one too.
    fn events_of_broken(&mut self, row: &TokenStream) {
        for after_plus in tokens::list(row.clone()).split(|token| tokens::is_char(Some(token), '+')).skip(1) {
            let path_length = if tokens::starts_with(after_plus.get(1..).unwrap_or_default(), "::") { 3 } else { 0 };
            if let Some(TokenTree::Ident(name)) = after_plus.get(path_length)
                && self.model.event_attributes.is_none()
                && let text = spelling::text(name)
                && !spelling::is_reserved(&text)
                && !spelling::is_keyword(&text)
                && !self.events.contains_key(&text)
                && self.events.len() < limits::EVENTS
            {
                self.event(name.clone(), &[]);
            }
        }
    }

    /// A part's `*` within a state is written out, as that state or as its leaves.
    fn limit_wildcard(&self, row: &mut syntax::Row) -> bool {
        let (tree, source) = (&self.model.tree, &mut row.written.named);
        let scope = source.wildcard.and(source.names.first()).and_then(|it| self.states.get(&spelling::text(it)));
        let (Some(span), Some(&Named::State(scope))) = (source.wildcard, scope) else { return false };
        let named = |state: StateId| {
            let mut name = tree[state].ident.clone();
            name.set_span(span);
            name
        };
        (source.wildcard, source.names) = (None, wildcard(tree, scope, &row.trigger).into_iter().map(named).gather());
        row.reword();
        true
    }

    fn row(&mut self, mut row: syntax::Row) -> Option<Row> {
        let (linked, is_limited) = (self.model.references.len(), self.limit_wildcard(&mut row));
        let (named, except) = (self.sources(&row.written.named.names), self.sources(&row.written.named.except));
        let (trigger, target, effect) = (self.trigger(row.trigger), self.target(row.target), self.effect(row.effect));
        self.model.references.truncate(if row.origin.is_own() { usize::MAX } else { linked });
        let (trigger, tree) = (trigger?, &self.model.tree);
        let sources = match row.written.named.wildcard {
            None => named?,
            Some(span) => {
                wildcard(tree, ROOT, &trigger).into_iter().map(|state| Source { state, span, tag: None }).gather()
            }
        };
        Some(Row {
            index: self.model.rows.len(),
            attributes: row.attributes,
            is_wildcard: row.written.named.wildcard.is_some(),
            sources,
            except: except?.into_iter().map(|source| source.state).gather(),
            trigger,
            guard: row.guard,
            attempt: row.attempt,
            chains: row.chains,
            target: target?,
            effect: effect?,
            written: row.written,
            takes_payload: false,
            returns_errors: row.origin.author().unwrap_or(&self.model.machine).error.is_some(),
            reads_leaf_clock: is_limited,
            origin: row.origin,
        })
    }

    fn trigger(&mut self, trigger: syntax::Trigger<Ident>) -> Option<Trigger> {
        Some(match trigger {
            syntax::Trigger::Events(events) => Trigger::Events(each(events, |pattern| {
                Some(EventPattern { event: self.event(pattern.event, &TRIGGER_KEYWORDS)?, payload: pattern.payload })
            })?),
            syntax::Trigger::Timer(timer) => Trigger::Timer(timer),
            syntax::Trigger::Tick(dt) => Trigger::Tick(dt),
            syntax::Trigger::Transition(seen) => Trigger::Transition(seen),
            syntax::Trigger::Done => Trigger::Done,
            syntax::Trigger::Hooks(hooks) => Trigger::Hooks(hooks),
            syntax::Trigger::Update(dt) => Trigger::Update(dt),
        })
    }

    fn target(&mut self, target: syntax::Target<Ident, Ident>) -> Option<Target> {
        match target {
            syntax::Target::Plain(jump) => self.jump(jump).map(Target::Plain),
            syntax::Target::Match { scrutinee, arms } => {
                let arms = each(arms, |arm| {
                    let (jump, effect) = (self.jump(arm.jump), self.effect(arm.effect));
                    Some(Arm { pattern: arm.pattern, guard: arm.guard, jump: jump?, effect: effect?, end: arm.end })
                });
                Some(Target::Match { scrutinee, arms: arms? })
            }
        }
    }

    fn jump(&mut self, jump: syntax::Jump<Ident>) -> Option<Jump> {
        match jump {
            syntax::Jump::Stay => Some(Jump::Stay),
            syntax::Jump::Pop => Some(Jump::Pop),
            syntax::Jump::Reject(error) => Some(Jump::Reject(error)),
            syntax::Jump::Defer(deadline) => Some(Jump::Defer(deadline)),
            syntax::Jump::Go(destination) => self.destination(destination).map(Jump::Go),
            syntax::Jump::Push(destination) => self.destination(destination).map(Jump::Push),
        }
    }

    fn destination(&mut self, destination: syntax::Destination<Ident>) -> Option<Destination> {
        let ident = destination.state;
        let named = self.named(&ident, &["stay", "pop", "reject", "defer"]);
        let inner = each(destination.inner, |inner| self.destination(inner));
        match named? {
            Named::State(id) => Some(Destination {
                state: Use { id, ident },
                arguments: destination.arguments,
                recall: destination.recall,
                inner: inner?,
            }),
            Named::Tag(index) => {
                let members = self.model.tags[index].members.iter().map(|&state| &self.model.tree[state].name);
                self.findings.add(
                    Finding::new(&ident, format!("`{ident}` is a tag, and a target must be one state"))
                        .help(format!("choose {}", listed(members, "or"))),
                );
                None
            }
        }
    }

    fn effect(&mut self, effect: syntax::Effect<Ident>) -> Option<Effect> {
        let raises =
            each(effect.raises, |raise| Some(Raise { event: self.event(raise.event, &[])?, payload: raise.payload }));
        Some(Effect { action: effect.action, raises: raises? })
    }
}

/// The sources that `*` stands for within `scope`.
fn wildcard<E>(tree: &Tree, scope: StateId, trigger: &syntax::Trigger<E>) -> Vec<StateId> {
    let leaves = tree.leaves_of(scope).iter().copied();
    match trigger {
        syntax::Trigger::Hooks(_) | syntax::Trigger::Update(_) => leaves.gather(),
        syntax::Trigger::Timer(_) => leaves.filter(|&leaf| !tree[leaf].is_final).gather(),
        _ => vec![scope],
    }
}

/// Resolves every item, also after one has failed, so that each mistake is reported.
fn each<A, B>(items: Vec<A>, resolve: impl FnMut(A) -> Option<B>) -> Option<Vec<B>> {
    items.into_iter().map(resolve).collect::<Vec<_>>().into_iter().collect()
}
