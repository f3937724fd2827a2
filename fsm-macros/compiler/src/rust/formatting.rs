//! Variables that a macro only formats, which never moves or changes them.

use proc_macro2::TokenTree;

use super::tokens::{is_char, is_word, list, split_at_commas};
use crate::lean::Lean;

const MACROS: [&str; 9] =
    ["print", "println", "eprint", "eprintln", "format", "format_args", "write", "writeln", "panic"];

/// The names that a format string such as `"{hp:>width$}"` could capture.
pub fn format_arguments(literal: &str) -> Vec<String> {
    let holes = literal.split('{').skip(1).filter_map(|part| part.split_once('}'));
    let words = holes.concat_map(|(hole, _)| hole.split(|c: char| !c.is_alphanumeric() && c != '_'));
    words.filter(|word| !word.is_empty()).map(str::to_owned).gather()
}

/// How often `name` alone is an argument after the string of a standard formatting macro.
pub fn count_formatted(tokens: &[TokenTree], name: &str) -> usize {
    let mut count = 0;
    for (index, token) in tokens.iter().enumerate() {
        let TokenTree::Group(group) = token else { continue };
        let inner = list(group.stream());
        count += count_formatted(&inner, name);
        if let [.., called, mark] = &tokens[..index]
            && is_char(Some(mark), '!')
            && MACROS.iter().any(|known| is_word(Some(called), known))
        {
            let arguments = split_at_commas(&inner).skip_while(|it| !matches!(it, [TokenTree::Literal(_)]));
            count += arguments.filter(|it| it.len() == 1 && is_word(it.first(), name)).count();
        }
    }
    count
}
