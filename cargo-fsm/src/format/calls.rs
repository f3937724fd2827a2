//! Finds the tables among a file's tokens. It needs no more than those, so the rest of the file may be half typed.

use std::collections::BTreeSet;
use std::rc::Rc;

use fsm_compiler::rust::tokens::{group, has_char, is_char, is_word, list, starts_with, words};
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

use crate::find::TEXT_MACROS;
use crate::source::{Place, SourceFile};

/// What is known of a file's crate.
#[derive(Clone)]
pub struct Names {
    /// Those that need no path.
    pub of_the_macro: BTreeSet<String>,
    /// Those that a dependency gives it, and that may mean something else here.
    pub of_dependencies: BTreeSet<String>,
    /// An `fsm!` of theirs may be ours, or their own.
    pub other_crates: BTreeSet<String>,
    /// Whether it depends on `fsm-core` itself.
    pub is_sure: bool,
}

pub struct TableCall {
    pub place: Place,
    pub body: Group,
    /// If not, it is taken for a table only if it reads as one.
    pub is_sure: bool,
}

impl Names {
    pub fn plain(other_crates: BTreeSet<String>) -> Self {
        Self { of_the_macro: ["fsm".to_owned()].into(), of_dependencies: BTreeSet::new(), other_crates, is_sure: true }
    }

    pub fn may_be_in(&self, text: &str) -> bool {
        text.contains("fsm") || self.of_the_macro.union(&self.of_dependencies).any(|name| text.contains(name))
    }

    /// For the name of a `macro_rules!`.
    pub fn forget(&mut self, name: &str) {
        self.of_the_macro.remove(name);
        self.of_dependencies.remove(name);
    }

    /// Adds what the file itself says: `fsm as name`, `use some_crate::fsm` and `macro_rules! fsm`.
    fn learn(&mut self, tokens: &[TokenTree]) {
        for (index, token) in tokens.iter().enumerate() {
            match (token, &tokens[index + 1..]) {
                (TokenTree::Group(group), _) => self.learn(&list(group.stream())),
                (TokenTree::Ident(word), [keyword, TokenTree::Ident(name), ..]) => {
                    if word == "fsm" && is_word(Some(keyword), "as") {
                        self.of_the_macro.insert(name.to_string());
                    } else if word == "macro_rules" {
                        self.forget(&name.to_string());
                    }
                }
                (TokenTree::Ident(word), [first, rest @ ..]) if word == "use" => {
                    let tree = || rest.iter().take_while(|it| !is_char(Some(it), ';')).cloned().collect();
                    match first.to_string() {
                        _ if !words(&tree()).contains("fsm") => {}
                        name if self.other_crates.contains(&name) => self.is_sure = false,
                        name if ["crate", "self", "super", "fsm"].contains(&name.as_str()) => {}
                        _ => _ = self.of_the_macro.insert("fsm".to_owned()),
                    }
                }
                _ => {}
            }
        }
    }
}

pub fn tables(file: &Rc<SourceFile>, tokens: TokenStream, names: &Names) -> Vec<TableCall> {
    let (tokens, mut names) = (list(tokens), names.clone());
    names.learn(&tokens);
    let mut scanner = Scanner { file, names, found: Vec::new() };
    scanner.scan(&tokens, false);
    scanner.found
}

struct Scanner<'f> {
    file: &'f Rc<SourceFile>,
    names: Names,
    found: Vec<TableCall>,
}

impl Scanner<'_> {
    fn scan(&mut self, tokens: &[TokenTree], is_in_macro: bool) {
        let mut next = 0;
        while let Some(token) = tokens.get(next) {
            let (index, before) = (next, &tokens[..next]);
            next += 1;
            match (before, token) {
                ([.., pound, bang], _)
                    if is_char(Some(pound), '#') && is_char(Some(bang), '!') && self.skips(token) =>
                {
                    return;
                }
                ([.., pound], _) if is_char(Some(pound), '#') && self.skips(token) => {
                    next += length_of_item(&tokens[next..])
                }
                ([.., TokenTree::Ident(name), bang], TokenTree::Group(body)) if is_char(Some(bang), '!') => {
                    self.call(&before[..index - 1], &name.to_string(), body, is_in_macro);
                }
                ([.., rules, _, _], TokenTree::Group(body)) if is_word(Some(rules), "macro_rules") => {
                    self.scan(&list(body.stream()), true);
                }
                (_, TokenTree::Group(body)) => self.scan(&list(body.stream()), is_in_macro),
                _ => {}
            }
        }
    }

    /// `#[rustfmt::skip]`, `#[rustfmt::skip::macros(fsm)]`, or either within a `cfg_attr`.
    fn skips(&self, token: &TokenTree) -> bool {
        let Some(words) = group(Some(token), Delimiter::Bracket).map(|it| words(&it.stream())) else { return false };
        let names_us = words.contains("fsm") || self.names.of_the_macro.iter().any(|name| words.contains(name));
        words.contains("rustfmt")
            && words.contains("skip")
            && !words.contains("attributes")
            && (names_us || !words.contains("macros"))
    }

    /// `before` ends with the macro's path.
    fn call(&mut self, before: &[TokenTree], name: &str, body: &Group, is_in_macro: bool) {
        let mut first = before.len() - 1;
        while first >= 3 && starts_with(&before[first - 2..], "::") && matches!(before[first - 3], TokenTree::Ident(_))
        {
            first -= 3;
        }
        let is_known = self.names.of_the_macro.contains(name) || name == "fsm" && first + 1 < before.len();
        let is_ours = is_known || self.names.of_dependencies.contains(name);
        let inside = list(body.stream());
        if is_ours && !(is_in_macro && has_char(&inside, '$')) {
            let place = self.file.place(before[first].span().byte_range().start..body.span().byte_range().end);
            let is_sure =
                is_known && self.names.is_sure && !self.names.other_crates.contains(&before[first].to_string());
            self.found.push(TableCall { place, body: body.clone(), is_sure });
        } else if !is_ours && !TEXT_MACROS.contains(&name) {
            self.scan(&inside, true);
        }
    }
}

/// Of the item, statement or arm that `tokens` start with.
fn length_of_item(tokens: &[TokenTree]) -> usize {
    let (mut is_arm, mut has_value) = (false, false);
    let last = (0..tokens.len()).find(|&at| {
        let is_named_value =
            (is_word(tokens.get(at), "const") || is_word(tokens.get(at), "static")) && is_char(tokens.get(at + 2), ':');
        is_arm |= starts_with(&tokens[at..], "=>");
        has_value |= !is_arm && (is_named_value || at == 0 && is_word(tokens.first(), "let"));
        let goes_on = is_word(tokens.get(at + 1), "else")
            || starts_with(&tokens[at + 1..], "=>")
            || is_char(tokens.get(at + 1), '.');
        is_char(tokens.get(at), ';')
            || is_arm && is_char(tokens.get(at), ',')
            || group(tokens.get(at), Delimiter::Brace).is_some() && !has_value && !goes_on
    });
    last.map_or(tokens.len(), |last| last + 1)
}
