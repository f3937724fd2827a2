//! The compiler called on a table's text.

use std::ops::Range;

use fsm_compiler::{Lint, Reader};
use proc_macro2::{Ident, Span, TokenStream};

/// An error or a warning.
#[derive(Debug)]
pub struct Report {
    /// Counted from 1.
    pub line: usize,
    /// Those of its first token.
    pub bytes: Range<usize>,
    /// False if it points at the macro call as a whole.
    pub is_at_a_token: bool,
    pub message: String,
    /// Its `allow` name, if it has one.
    pub lint: Option<&'static str>,
}

pub struct Expansion {
    pub tokens: TokenStream,
    pub reports: Vec<Report>,
}

/// What `fsm!` does with `table`.
pub fn expand(table: &str) -> Expansion {
    expand_for(Reader::Compiler, lexed(table))
}

/// The same under `cargo doc`.
pub fn expand_for_rustdoc(table: &str) -> Expansion {
    expand_for(Reader::Rustdoc, lexed(table))
}

pub fn expand_for(reader: Reader, table: TokenStream) -> Expansion {
    let compiled = fsm_compiler::compile(&Ident::new("fsm_core", Span::call_site()).into(), reader, table);
    let reports = compiled.findings.iter().map(|finding| Report {
        line: finding.place.start.start().line,
        bytes: finding.place.start.byte_range(),
        is_at_a_token: [finding.place.start, finding.place.end].iter().all(|span| !span.byte_range().is_empty()),
        message: finding.message.clone(),
        lint: finding.lint.map(Lint::name),
    });
    Expansion { reports: reports.collect(), tokens: compiled.into_tokens() }
}

pub fn lexed(table: &str) -> TokenStream {
    table.parse().unwrap_or_else(|error| panic!("{error} in\n{table}"))
}

pub fn svg(table: &str) -> String {
    fsm_compiler::svg(lexed(table)).unwrap()
}
