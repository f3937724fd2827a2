//! The source of `fsm-macros` as an ordinary library, since a proc-macro crate can export only macros.

#[path = "../../../fsm-macros/src/check/mod.rs"]
mod check;
#[path = "../../../fsm-macros/src/diagram/mod.rs"]
mod diagram;
#[path = "../../../fsm-macros/src/emit/mod.rs"]
mod emit;
#[path = "../../../fsm-macros/src/escape.rs"]
mod escape;
#[path = "../../../fsm-macros/src/findings.rs"]
mod findings;
#[path = "../../../fsm-macros/src/layout/mod.rs"]
pub mod layout;
#[path = "../../../fsm-macros/src/limits.rs"]
mod limits;
#[path = "../../../fsm-macros/src/model/mod.rs"]
mod model;
#[path = "../../../fsm-macros/src/ordered/mod.rs"]
pub mod ordered;
#[path = "../../../fsm-macros/src/pipeline.rs"]
mod pipeline;
#[path = "../../../fsm-macros/src/plan/mod.rs"]
mod plan;
#[path = "../../../fsm-macros/src/spelling.rs"]
mod spelling;
#[path = "../../../fsm-macros/src/syntax/mod.rs"]
mod syntax;

use std::ops::Range;

use proc_macro2::TokenStream;
use quote::quote;

/// An error or a warning.
#[derive(Debug)]
pub struct Report {
    /// Counted from 1.
    pub line: usize,
    /// Empty if it points at the macro call as a whole.
    pub bytes: Range<usize>,
    pub message: String,
    /// Its `allow` name, if it has one.
    pub lint: Option<&'static str>,
}

pub struct Expansion {
    pub tokens: TokenStream,
    pub reports: Vec<Report>,
}

/// What `fsm!` does with `table`, or `None` if that is not made of Rust tokens.
pub fn expand(table: &str) -> Option<Expansion> {
    expand_for(&quote!(compiler), table)
}

/// The same under `cargo doc`.
pub fn expand_for_rustdoc(table: &str) -> Option<Expansion> {
    expand_for(&quote!(rustdoc), table)
}

fn expand_for(reader: &TokenStream, table: &str) -> Option<Expansion> {
    let table: TokenStream = table.parse().ok()?;
    let compiled = pipeline::compile(quote!(fsm_core #reader #table));
    let reports = compiled.findings.iter().map(|finding| Report {
        line: finding.place.start.start().line,
        bytes: finding.place.start.byte_range().start..finding.place.end.byte_range().end,
        message: finding.message.clone(),
        lint: finding.lint.map(findings::Lint::name),
    });
    Some(Expansion { reports: reports.collect(), tokens: compiled.into_tokens() })
}

fn with_plan<T>(table: &str, read: impl FnOnce(&plan::Plan) -> T) -> T {
    let (budget, findings) = (limits::Budget::default(), &mut findings::Findings::default());
    let model = model::build(syntax::parse(table.parse().unwrap(), findings), &budget, findings).unwrap();
    read(&plan::Plan::new(&model, &budget, model::Reading::NamesBind))
}

/// What the diagram of a valid table asks of the layout.
pub fn graph(table: &str) -> layout::Graph {
    with_plan(table, |plan| diagram::figure::Figure::of(plan).graph())
}

/// The `SVG` constant that a valid table would have.
pub fn svg(table: &str) -> String {
    with_plan(table, |plan| {
        let name = plan.model.machine.name.as_ref().map_or("Machine".to_owned(), spelling::text);
        diagram::draw(plan, &name, diagram::Host::File).unwrap_or_else(|reason| diagram::notice(&reason))
    })
}
