//! Tokens as text, spaced as rustfmt would space them, however they were typed.

use proc_macro2::{Delimiter, Spacing, TokenTree};

use super::code::{angle_step, is_operator_word};
use super::tokens::{self, is_char, starts_with};

const OPERATORS: [&str; 23] = [
    "..=", "<<=", ">>=", "::", "->", "=>", "==", "!=", "<=", ">=", "&&", "||", "+=", "-=", "*=", "/=", "%=", "^=",
    "&=", "|=", "<<", ">>", "..",
];

pub fn of(tokens: &[TokenTree]) -> String {
    let mut writer = Writer::default();
    writer.tokens(tokens);
    writer.text
}

#[derive(Default)]
struct Writer {
    text: String,
    /// The next piece follows with no space.
    glued: bool,
    after_operand: bool,
    in_closure_head: bool,
    generics: isize,
}

impl Writer {
    fn piece(&mut self, piece: &str, glue_left: bool, glue_right: bool, is_operand: bool) {
        if !(self.text.is_empty() || self.glued || glue_left) {
            self.text.push(' ');
        }
        self.text += piece;
        self.glued = glue_right;
        self.after_operand = is_operand;
    }

    fn tokens(&mut self, tokens: &[TokenTree]) {
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            match token {
                TokenTree::Group(group) => {
                    let inner = of(&tokens::list(group.stream()));
                    let (piece, glue_left) = match group.delimiter() {
                        Delimiter::Parenthesis => (format!("({inner})"), self.after_operand),
                        Delimiter::Bracket => (format!("[{inner}]"), self.after_operand),
                        Delimiter::Brace if inner.is_empty() => ("{}".to_owned(), false),
                        Delimiter::Brace => (format!("{{ {inner} }}"), false),
                        Delimiter::None => (inner, false),
                    };
                    self.piece(&piece, glue_left, false, true);
                }
                TokenTree::Ident(word) => {
                    let word = word.to_string();
                    let is_operand = !is_operator_word(&word) && !is_char(tokens[..at].last(), '\'');
                    self.piece(&word, false, false, is_operand);
                }
                TokenTree::Literal(literal) => self.piece(&literal.to_string(), false, false, true),
                // A trailing comma is only layout, except in a tuple of one.
                TokenTree::Punct(punct)
                    if punct.as_char() == ','
                        && at + 1 == tokens.len()
                        && tokens[..at].iter().any(|t| is_char(Some(t), ',')) => {}
                TokenTree::Punct(punct) => {
                    let joined = OPERATORS
                        .iter()
                        .find(|operator| punct.spacing() == Spacing::Joint && starts_with(&tokens[at..], operator));
                    let joined = joined.filter(|operator| self.generics == 0 || !operator.starts_with('>'));
                    let operator = joined.map_or(punct.to_string(), |operator| (*operator).to_owned());
                    self.operator(&operator, tokens, at);
                    at += operator.len() - 1;
                }
            }
            at += 1;
        }
    }

    fn operator(&mut self, operator: &str, tokens: &[TokenTree], at: usize) {
        let after_operand = self.after_operand;
        let next = tokens.get(at + operator.len());
        let names_type = matches!(tokens[..at].last(), Some(TokenTree::Ident(word)) if is_type_name(&word.to_string()));
        let (glue_left, glue_right, is_operand) = match operator {
            "." | "::" | ".." | "..=" => (after_operand, true, false),
            "," | ";" | ":" => (true, false, false),
            "?" => (true, false, true),
            "!" if after_operand => (true, false, true),
            "<" if !after_operand || names_type => {
                self.generics += 1;
                (after_operand, true, false)
            }
            ">" if self.generics > 0 => {
                self.generics += angle_step(tokens, at);
                (true, false, true)
            }
            "|" if self.in_closure_head || !after_operand => {
                self.in_closure_head = !self.in_closure_head;
                (!self.in_closure_head, self.in_closure_head, false)
            }
            // A table's `*` stands alone.
            "*" if at == 0 && tokens::is_word(next, "except") => (false, false, true),
            "!" | "'" | "#" | "$" => (false, true, false),
            "-" | "*" | "&" | "&&" => (false, !after_operand, false),
            _ => (false, false, false),
        };
        if matches!(operator, "=>" | "=") {
            self.glued = false;
        }
        self.piece(operator, glue_left, glue_right, is_operand);
    }
}

/// `Vec`, but not a constant such as `MAX`.
fn is_type_name(word: &str) -> bool {
    word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tidy_code_reads_as_written() {
        for source in [
            "damage >= *hp && !body.on_ground",
            "*charge += dt.as_secs_f32() * -2.0",
            "xs.iter().any(|a, b| a < b)",
            "Vec::<Vec<u8>>::new()[0]?",
            "println!(\"{a}\", &mut x)",
            "if (a) { b; } else {}",
            "Request(10..) | Request(..=3)",
            "* except A | B",
            "&mut Cx<'_, '_>",
            "match x { 1.. => A, _ => B(x as u8) }",
        ] {
            assert_eq!(of(&tokens::list(source.parse().unwrap())), source);
        }
    }
}
