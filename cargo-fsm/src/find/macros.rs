//! What can be said of other macros from their tokens alone.

use std::collections::BTreeSet;

use fsm_compiler::rust::tokens::{is_char, is_word, list, starts_with};
use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};

use super::outline::{Meaning, Outline, plain};

/// What these are given is text, and no table.
pub const TEXT_MACROS: [&str; 4] = ["stringify", "quote", "quote_spanned", "parse_quote"];

/// `fsm`, and each name that an import gives it.
pub fn names_of_the_macro(outlines: &[&Outline]) -> BTreeSet<String> {
    let mut names = BTreeSet::from(["fsm".to_owned()]);
    add_renames(outlines, &mut names);
    names
}

fn add_renames(outlines: &[&Outline], names: &mut BTreeSet<String>) {
    let bindings = outlines.iter().flat_map(|outline| &outline.scopes).flat_map(|scope| &scope.bindings);
    let renames = Vec::from_iter(bindings.filter_map(|binding| match &binding.meaning {
        Meaning::Import(path) => Some((path.last(), binding.name.as_ref()?)),
        _ => None,
    }));
    while let Some((_, new)) = renames.iter().find(|(old, new)| names.contains(*old) && !names.contains(*new)) {
        names.insert(new.to_string());
    }
}

/// The names of the `macro_rules!` whose tokens `qualify`, and of those that call one of them.
pub fn macros_where(outlines: &[&Outline], qualify: &dyn Fn(&TokenStream) -> bool) -> BTreeSet<String> {
    let (mut left, mut names) = (Vec::from_iter(outlines.iter().flat_map(|it| &it.definitions)), BTreeSet::new());
    loop {
        let fits = |tokens| qualify(tokens) || !calls_within(tokens, &|name| names.contains(name)).is_empty();
        let found = Vec::from_iter(left.extract_if(.., |it| fits(&it.tokens)));
        if found.is_empty() {
            return names;
        }
        names.extend(found.into_iter().map(|definition| definition.name.clone()));
        add_renames(outlines, &mut names);
    }
}

/// Where `tokens` call a macro whose name `is_wanted`, at any depth.
pub fn calls_within(tokens: &TokenStream, is_wanted: &dyn Fn(&str) -> bool) -> Vec<Span> {
    search(tokens, &|rest| match rest {
        [TokenTree::Ident(name), bang, TokenTree::Group(_), ..] => is_char(Some(bang), '!') && is_wanted(&plain(name)),
        _ => false,
    })
}

/// Where they have a `mod name;` or an `include!`.
pub fn files_within(tokens: &TokenStream) -> Vec<Span> {
    search(tokens, &|rest| {
        is_word(rest.first(), "mod") && is_char(rest.get(2 + usize::from(is_char(rest.get(1), '$'))), ';')
            || is_word(rest.first(), "include") && is_char(rest.get(1), '!')
    })
}

/// Where they have a path to `fsm` without calling it, as to hand the macro on.
pub fn mentions_within(tokens: &TokenStream) -> Vec<Span> {
    search(tokens, &|rest| {
        starts_with(rest, "::")
            && is_word(rest.get(2), "fsm")
            && !is_char(rest.get(3), '!')
            && !is_char(rest.get(3), ':')
    })
}

fn search(tokens: &TokenStream, starts: &dyn Fn(&[TokenTree]) -> bool) -> Vec<Span> {
    let (tokens, mut found) = (list(tokens.clone()), Vec::new());
    for (index, token) in tokens.iter().enumerate() {
        match token {
            TokenTree::Group(group) => found.append(&mut search(&group.stream(), starts)),
            _ => found.extend(starts(&tokens[index..]).then(|| token.span())),
        }
    }
    found
}

/// The branches of a `cfg_if!` or a `cfg_select!`, each after its condition. The last may have none.
pub fn branches(name: &str, tokens: &TokenStream) -> Option<Vec<(Option<TokenStream>, TokenStream)>> {
    let (tokens, mut branches) = (list(tokens.clone()), Vec::new());
    let is_body = |token: &TokenTree| matches!(token, TokenTree::Group(it) if it.delimiter() == Delimiter::Brace);
    for branch in tokens.split_inclusive(is_body).filter(|it| !matches!(it, [comma] if is_char(Some(comma), ','))) {
        let (TokenTree::Group(body), head) = branch.split_last()? else { return None };
        let condition = match (name, &head[usize::from(is_char(head.first(), ','))..]) {
            ("cfg_if", [word]) if is_word(Some(word), "else") => None,
            ("cfg_if", [.., TokenTree::Group(attribute)]) => match list(attribute.stream()).pop()? {
                TokenTree::Group(condition) => Some(condition.stream()),
                _ => return None,
            },
            ("cfg_select", [word, _, _]) if is_word(Some(word), "_") => None,
            ("cfg_select", [condition @ .., _, _]) if !condition.iter().any(|it| is_char(Some(it), '>')) => {
                Some(condition.iter().cloned().collect())
            }
            _ => return None,
        };
        branches.push((condition, body.stream()));
    }
    Some(branches)
}
