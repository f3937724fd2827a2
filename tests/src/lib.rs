//! Tables for tests that read them as text, and the manual as doctests.

use std::path::{Path, PathBuf};

use fsm_core::Table;
use proc_macro2::{TokenStream, TokenTree};

#[cfg(doctest)]
#[doc(test(attr(deny(warnings), allow(dead_code))))]
mod manual {
    include!(concat!(env!("OUT_DIR"), "/manual.rs"));
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub fn files_in(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries = repository().join(folder).read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<PathBuf> = entries.filter(|path| path.extension().is_some_and(|it| it == extension)).collect();
    files.sort();
    files
}

/// The `TABLE` that `table` would have, without compiling it.
pub fn table_of(table: &str) -> &'static Table {
    table_in(compiled::expand(table)).unwrap()
}

/// `None` for a table that has got only stand-ins.
pub fn table_in(expansion: compiled::Expansion) -> Option<&'static Table> {
    fn find(tokens: TokenStream) -> Option<Table> {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        if let [TokenTree::Literal(text), _, TokenTree::Literal(words)] = &tokens[..]
            && let (syn::Lit::Str(text), syn::Lit::ByteStr(words)) =
                (syn::Lit::new(text.clone()), syn::Lit::new(words.clone()))
        {
            return Some(fsm_core::__private::table(text.value().leak(), words.value().leak()));
        }
        tokens
            .into_iter()
            .find_map(|token| if let TokenTree::Group(group) = token { find(group.stream()) } else { None })
    }
    Some(Box::leak(Box::new(find(expansion.tokens)?)))
}

pub mod awkward_text;
pub mod compiled;
pub mod gallery;
pub mod large;
pub mod program;
pub mod samples;
pub mod stunnable;
