//! Finds expressions, patterns and types in the crates that cargo has unpacked.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::Path;

use quote::ToTokens;
use syn::visit::{self, Visit};

#[derive(Clone, Copy)]
pub enum Piece<'a> {
    Expression(&'a syn::Expr),
    Pattern(&'a syn::Pat),
    Type(&'a syn::Type),
}

/// Huge generated files would crowd out what people write.
const LARGEST_FILE: u64 = 60_000;

/// Dependencies of this package, so cargo has unpacked them on every machine.
const PINNED: [&str; 10] =
    ["bitcode", "insta", "memchr", "proptest", "pulldown-cmark", "ron", "serde_core", "serde_json", "syn", "tokio"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Crates {
    /// A few at the versions in `Cargo.lock`, which makes the sample the same everywhere.
    Pinned,
    All,
}

fn pinned_folders() -> HashSet<OsString> {
    let lock: toml::Table = include_str!("../../../../Cargo.lock").parse().unwrap();
    let packages = lock["package"].as_array().unwrap().iter();
    let fields = packages.map(|package| ["name", "version"].map(|field| package[field].as_str().unwrap()));
    fields.filter(|[name, _]| PINNED.contains(name)).map(|fields| fields.join("-").into()).collect()
}

/// Goes through the files in a seeded order until it has given `wanted` distinct pieces, each with its text.
pub fn each_piece(crates: Crates, wanted: usize, take: &mut dyn FnMut(Piece, &str)) {
    let sources = Path::new(env!("CARGO_HOME")).join("registry/src");
    let (pinned, entries) = (pinned_folders(), walkdir::WalkDir::new(sources).sort_by_file_name().into_iter());
    // There is a folder for each registry, and in that one for each crate.
    let entries =
        entries.filter_entry(|it| crates == Crates::All || it.depth() != 2 || pinned.contains(it.file_name()));
    let is_source = |entry: &walkdir::DirEntry| {
        entry.path().extension().is_some_and(|it| it == "rs") && entry.metadata().unwrap().len() < LARGEST_FILE
    };
    let mut files: Vec<_> = entries.map(Result::unwrap).filter(is_source).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut files);
    let mut harvest = Harvest { seen: HashSet::new(), take };
    for file in files {
        if harvest.seen.len() >= wanted {
            return;
        }
        // Crates also ship fragments and deliberate mistakes.
        if let Some(parsed) = std::fs::read_to_string(file.path()).ok().and_then(|it| syn::parse_file(&it).ok()) {
            harvest.visit_file(&parsed);
        }
        proc_macro2::extra::invalidate_current_thread_spans();
    }
}

struct Harvest<'a> {
    seen: HashSet<(u8, String)>,
    take: &'a mut dyn FnMut(Piece, &str),
}

impl Harvest<'_> {
    fn offer(&mut self, kind: u8, piece: Piece, tokens: &dyn ToTokens) {
        let text = tokens.to_token_stream().to_string();
        if self.seen.insert((kind, text.clone())) {
            (self.take)(piece, &text);
        }
    }
}

/// `let` is no expression outside a condition.
fn is_condition(expression: &syn::Expr) -> bool {
    match expression {
        syn::Expr::Binary(both) => is_condition(&both.left) || is_condition(&both.right),
        other => matches!(other, syn::Expr::Let(_)),
    }
}

impl Visit<'_> for Harvest<'_> {
    fn visit_expr(&mut self, expression: &syn::Expr) {
        if !is_condition(expression) && !matches!(expression, syn::Expr::Verbatim(_)) {
            self.offer(0, Piece::Expression(expression), expression);
        }
        visit::visit_expr(self, expression);
    }

    fn visit_pat(&mut self, pattern: &syn::Pat) {
        // These are a pattern together with something else, or a part of one.
        if !matches!(pattern, syn::Pat::Type(_) | syn::Pat::Guard(_) | syn::Pat::Rest(_) | syn::Pat::Verbatim(_)) {
            self.offer(1, Piece::Pattern(pattern), pattern);
        }
        visit::visit_pat(self, pattern);
    }

    fn visit_type(&mut self, ty: &syn::Type) {
        if !matches!(ty, syn::Type::Verbatim(_)) {
            self.offer(2, Piece::Type(ty), ty);
        }
        visit::visit_type(self, ty);
    }
}
