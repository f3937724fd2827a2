//! The export as JSON. The comments here are the descriptions in `docs/table.schema.json`.

use fsm_compiler::syntax::Placement;
use fsm_core::table::{RowInfo, StateInfo, TriggerKind};
use serde::Serialize;

use crate::find::{Origin, Table};

/// A field may be added without a new version. One that changes or goes needs one.
const VERSION: u32 = 1;

/// A machine or a part, with its parts in place and `cfg` settled. Rust is text, evenly spaced.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(title = "An fsm! table"))]
pub struct Document<'t> {
    /// The version of this format. Later releases may add fields without changing it.
    #[cfg_attr(test, schemars(extend("const" = VERSION)))]
    version: u32,
    #[cfg_attr(test, schemars(extend("enum" = ["machine", "part"])))]
    kind: &'static str,
    name: &'t str,
    /// Its crate, the modules and functions around it, and its name.
    path: &'t str,
    package: &'t str,
    /// As `file!()` gives it: from the root of the workspace, unless it lies outside that.
    file: &'t str,
    /// That of the macro's name, from 1.
    line: usize,
    /// Its doc comment, or an empty text.
    doc: &'t str,
    is_async: bool,
    parameters: Vec<Field<'t>>,
    /// The type on its `error` line.
    error: Option<&'t str>,
    /// In declared order, each parent before its children.
    states: Vec<State<'t>>,
    events: Vec<Event<'t>>,
    tags: Vec<Tag<'t>>,
    /// Rows and hooks, in the order in which they are tried.
    rows: Vec<Row<'t>>,
    /// Those of parts come last.
    rules: Vec<Rule<'t>>,
    /// One for each `use`.
    parts: Vec<Part<'t>>,
}

/// A parameter, a datum, or a field of a payload.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Field<'t> {
    /// Null for a field that goes by position.
    name: Option<String>,
    r#type: &'t str,
    /// Only a datum can have one.
    default: Option<&'t str>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct State<'t> {
    name: &'t str,
    doc: &'t str,
    /// Null at the top level.
    parent: Option<&'t str>,
    children: Vec<&'t str>,
    data: Vec<Field<'t>>,
    is_leaf: bool,
    /// Whether it is entered with its parent or with the machine: a first child or a region.
    is_initial: bool,
    is_final: bool,
    is_parallel: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Event<'t> {
    name: &'t str,
    doc: &'t str,
    payload: Vec<Field<'t>>,
    /// The `index` of each row that it triggers.
    rows: Vec<usize>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Tag<'t> {
    name: &'t str,
    doc: &'t str,
    members: Vec<&'t str>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Row<'t> {
    /// Its place in `rows`, from 0.
    index: usize,
    /// The whole row, without its `;`.
    text: String,
    doc: &'t str,
    /// The text before `+`.
    source: &'t str,
    trigger: &'t str,
    #[cfg_attr(test, schemars(extend("enum" = ["event", "timer", "tick", "done", "hook"])))]
    trigger_kind: String,
    /// The text after `if`.
    guard: Option<&'t str>,
    /// The text after `try`.
    attempt: Option<&'t str>,
    /// The text after `=>`.
    target: Option<&'t str>,
    /// The text after `do`.
    action: Option<&'t str>,
    /// The text after each `raise` that is not in an arm.
    raises: Vec<&'t str>,
    /// The states that it starts from, with tags expanded. For `*`, the top-level states.
    sources: Vec<&'t str>,
    /// The states after `except`, with tags expanded.
    excepted: Vec<&'t str>,
    /// The events that trigger it.
    events: Vec<&'t str>,
    /// The innermost states that its target names, over all arms.
    targets: Vec<&'t str>,
    #[serde(flatten)]
    written: Written<'t>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Rule<'t> {
    /// Without its `;`.
    text: String,
    doc: &'t str,
    #[serde(flatten)]
    written: Written<'t>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Written<'t> {
    /// Where it is written, which may be in a part.
    file: &'t str,
    line: usize,
    /// The place in `parts` of the `use` that has brought it, or null.
    part: Option<usize>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Part<'t> {
    /// The part's own name, whatever it is imported as.
    name: &'t str,
    /// The `path` of the part's own document.
    path: &'t str,
    /// Where the part is written.
    file: &'t str,
    line: usize,
    /// The comment on the `use`.
    doc: &'t str,
    arguments: Vec<&'t str>,
    /// The state after `in`.
    r#in: Option<String>,
    /// The state after `as`.
    r#as: Option<String>,
    /// The states that it brings, as this table calls them.
    states: Vec<&'t str>,
}

impl<'t> Document<'t> {
    pub fn of(table: &'t Table) -> Self {
        let Table { entry, analysed, reflected, .. } = table;
        let first_line = analysed.first_line();
        let parameters = first_line.parameters.iter().map(|it| Field::new(Some(it.name.to_string()), &it.ty.text));
        let tags = reflected.tags().map(|it| Tag { name: it.name(), doc: it.doc(), members: names(it.members()) });
        let rules = reflected.rules().zip(&table.rules);
        let rules =
            rules.map(|(it, origin)| Rule { text: it.to_string(), doc: it.doc(), written: Written::of(origin) });
        Self {
            version: VERSION,
            kind: entry.kind(),
            name: &entry.name,
            path: &entry.path,
            package: &entry.package,
            file: &entry.place.file.name,
            line: entry.place.line(),
            doc: reflected.doc(),
            is_async: first_line.is_async,
            parameters: parameters.collect(),
            error: first_line.error.as_ref().map(|ty| &*ty.text),
            states: states(table),
            events: events(table),
            tags: tags.collect(),
            rows: reflected.rows().map(|row| Row::of(table, row)).collect(),
            rules: rules.collect(),
            parts: parts(table),
        }
    }
}

fn names<'t>(states: impl Iterator<Item = StateInfo>) -> Vec<&'t str> {
    states.map(|state| state.name()).collect()
}

fn states(table: &Table) -> Vec<State<'_>> {
    let states = table.states().zip(table.analysed.data()).map(|(state, data)| State {
        name: state.name(),
        doc: state.doc(),
        parent: state.parent().map(StateInfo::name),
        children: names(state.children()),
        data: state
            .data_names()
            .zip(data)
            .map(|(name, (ty, default))| Field { default, ..Field::new(Some(name.into()), ty) })
            .collect(),
        is_leaf: state.is_leaf(),
        is_initial: state.is_initial(),
        is_final: state.is_final(),
        is_parallel: state.is_parallel(),
    });
    states.collect()
}

fn events(table: &Table) -> Vec<Event<'_>> {
    let events = table.reflected.events().zip(table.analysed.events()).map(|(event, declared)| {
        let fields = declared.payload.iter().flat_map(|payload| &payload.fields);
        let payload = fields.map(|it| Field::new(it.name.as_ref().map(ToString::to_string), &it.ty.text)).collect();
        Event { name: event.name(), doc: event.doc(), payload, rows: event.rows().map(RowInfo::index).collect() }
    });
    events.collect()
}

fn parts(table: &Table) -> Vec<Part<'_>> {
    let parts = table.analysed.uses().iter().zip(&table.parts).map(|(used, part)| {
        let (written, parent) = (&used.written, used.written.parent().map(ToString::to_string));
        Part {
            name: &part.entry.name,
            path: &part.entry.path,
            file: &part.entry.place.file.name,
            line: part.entry.place.line(),
            doc: &written.attributes.doc,
            arguments: written.arguments.iter().map(|argument| &*argument.text).collect(),
            r#in: parent.clone().filter(|_| matches!(written.placement, Placement::In(_))),
            r#as: parent.filter(|_| matches!(written.placement, Placement::As(_))),
            states: names(table.states().filter(|state| used.states.contains(state.name()))),
        }
    });
    parts.collect()
}

impl<'t> Field<'t> {
    fn new(name: Option<String>, ty: &'t str) -> Self {
        Self { name, r#type: ty, default: None }
    }
}

impl<'t> Written<'t> {
    fn of(Origin { place, part }: &'t Origin) -> Self {
        Self { file: &place.file.name, line: place.line(), part: part.as_ref().map(|(used, _)| *used) }
    }
}

impl<'t> Row<'t> {
    fn of(table: &'t Table, row: RowInfo) -> Self {
        let kind: TriggerKind = row.trigger_kind();
        Self {
            index: row.index(),
            text: row.to_string(),
            doc: row.doc(),
            source: row.source(),
            trigger: row.trigger(),
            trigger_kind: format!("{kind:?}").to_lowercase(),
            guard: row.guard(),
            attempt: row.attempt(),
            target: row.target(),
            action: row.action(),
            raises: row.raises().collect(),
            sources: names(row.sources().filter(|_| table.analysed.has_states)),
            excepted: names(row.excepted()),
            events: row.events().map(|event| event.name()).collect(),
            targets: names(row.targets()),
            written: Written::of(&table.rows[row.index()]),
        }
    }
}

#[cfg(test)]
mod tests {
    use schemars::generate::SchemaSettings;

    /// `UPDATE_SCHEMA=1 cargo test -p cargo-fsm schema` rewrites it.
    #[test]
    fn the_schema_is_current() {
        let schema =
            SchemaSettings::draft2020_12().for_serialize().into_generator().into_root_schema_for::<super::Document>();
        let (path, text) = ("../docs/table.schema.json", serde_json::to_string_pretty(&schema).unwrap() + "\n");
        if std::env::var_os("UPDATE_SCHEMA").is_some() {
            std::fs::write(path, &text).unwrap();
        }
        assert!(std::fs::read_to_string(path).unwrap() == text, "{path} is stale");
    }
}
