//! Several tables in turn, with the answers that rustc would give them about `cfg` and parts.

use std::collections::HashMap;

use fsm_compiler::Reader;
use proc_macro2::{TokenStream, TokenTree};

use crate::compiled::{Expansion, expand_for, lexed};

/// Stands between the tables of a text.
pub const DIVIDER: &str = "\n---\n";

/// Every condition holds in it but `false`.
#[derive(Default)]
pub struct Program {
    /// By name, the literal in which each part so far carries its table.
    parts: HashMap<String, String>,
}

impl Program {
    /// The expansion of the last table of `text`.
    pub fn last_of(reader: Reader, text: &str) -> Expansion {
        let mut program = Self::default();
        text.split(DIVIDER).map(|table| program.add(reader, lexed(table))).last().expect("a split gives something")
    }

    /// A table that uses an unknown part expands to its question.
    pub fn add(&mut self, reader: Reader, table: TokenStream) -> Expansion {
        self.add_with_answers(reader, table).1
    }

    /// Also gives the table with all its answers, which needs the program no more.
    pub fn add_with_answers(&mut self, reader: Reader, mut table: TokenStream) -> (TokenStream, Expansion) {
        let mut expansion = expand_for(reader, table.clone());
        while let Some(answered) = self.answer(&list(&expansion.tokens)) {
            table = answered;
            expansion = expand_for(reader, table.clone());
        }
        self.parts.extend(carried(&list(&expansion.tokens)));
        (table, expansion)
    }

    fn answer(&self, expansion: &[TokenTree]) -> Option<TokenStream> {
        let [path @ .., TokenTree::Punct(bang), call] = expansion else { return None };
        (bang.as_char() == '!').then_some(())?;
        let (conditions, parts, table) = match &inside(call)[..] {
            [asked, _, table] => {
                let holds = inside(asked).into_iter().map(|it| format!("{} ", it.to_string() != "(false)"));
                (format!("[{}]", String::from_iter(holds)), String::new(), table.clone())
            }
            [later, _, conditions, _, table] => {
                let paths = [path.to_vec()].into_iter().chain(inside(later).into_iter().map(|it| inside(&it)));
                let parts = paths.map(|path| Some(format!("({})", self.parts.get(&path.last()?.to_string())?)));
                (conditions.to_string(), parts.collect::<Option<String>>()?, table.clone())
            }
            _ => return None,
        };
        Some(lexed(&format!("@answers {conditions} [{parts}]")).into_iter().chain([table]).collect())
    }
}

/// The name of the part that `items` define, and its literal.
fn carried(items: &[TokenTree]) -> Option<(String, String)> {
    let is_id = |token: &TokenTree| matches!(token, TokenTree::Ident(it) if it.to_string().starts_with("__fsm_part_"));
    let (definition, import) = (items.iter().position(is_id)?, items.iter().rposition(is_id)?);
    Some((items[import + 2].to_string(), first_literal(&items[definition + 1])?))
}

fn first_literal(token: &TokenTree) -> Option<String> {
    if let TokenTree::Literal(it) = token { Some(it.to_string()) } else { inside(token).iter().find_map(first_literal) }
}

fn inside(token: &TokenTree) -> Vec<TokenTree> {
    if let TokenTree::Group(group) = token { list(&group.stream()) } else { Vec::new() }
}

fn list(tokens: &TokenStream) -> Vec<TokenTree> {
    tokens.clone().into_iter().collect()
}
