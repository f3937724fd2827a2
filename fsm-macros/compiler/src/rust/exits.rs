//! How code can end early, as closely as a proof needs to know. Generated code prepares for more: see `may_fail`.

use proc_macro2::TokenTree;

use super::tokens::{is_char, is_word, list};
use crate::spelling;

/// The standard macros, and those of `log`, `tracing` and `defmt`, that never return from their caller. `error` is
/// left out unless it has a path, since that is also a likely name for one that does.
const PLAIN_MACROS: &str = "assert assert_eq assert_ne cfg column concat dbg debug debug_assert debug_assert_eq \
    debug_assert_ne env eprint eprintln file format format_args include_bytes include_str info line matches \
    module_path option_env panic pin print println stringify todo trace unimplemented unreachable vec warn write \
    writeln";
const LOGGERS: [&str; 3] = ["log", "tracing", "defmt"];
/// The names that crates give to a macro that returns an error.
pub const BAILING_MACROS: [&str; 2] = ["bail", "ensure"];

#[derive(Clone, Copy, Default)]
pub struct Exits {
    pub with_error: bool,
    /// By a `return` that may give something else than an `Err`.
    pub otherwise: bool,
    /// Whether a macro that is not known is a reason for those.
    pub by_unknown_macro: bool,
}

impl Exits {
    /// Nested closures and items count too, since a macro's arguments need not be Rust.
    pub fn add(&mut self, tokens: &[TokenTree]) {
        for (index, token) in tokens.iter().enumerate() {
            let (before, after) = (&tokens[..index], &tokens[index + 1..]);
            if let TokenTree::Group(group) = token {
                self.add(&list(group.stream()));
            } else if is_char(Some(token), '?') {
                self.with_error = true;
            } else if is_word(Some(token), "return") {
                self.with_error = true;
                self.otherwise |= !is_word(after.first(), "Err");
            } else if is_char(Some(token), '!') && matches!(after.first(), Some(TokenTree::Group(_))) {
                self.add_macro(before);
            }
        }
    }

    /// `before` is what precedes a `!` with brackets after it, which may also be a negation.
    fn add_macro(&mut self, before: &[TokenTree]) {
        let name = match before {
            [] | [.., TokenTree::Punct(_)] => return,
            [.., logger, _, colon, TokenTree::Ident(_)]
                if is_char(Some(colon), ':') && LOGGERS.iter().any(|it| is_word(Some(logger), it)) =>
            {
                return;
            }
            [.., name] => name.to_string(),
        };
        if BAILING_MACROS.contains(&name.as_str()) {
            self.with_error = true;
        } else if !spelling::is_keyword(&name) && !PLAIN_MACROS.split(' ').any(|plain| plain == name) {
            *self = Self { with_error: true, otherwise: true, by_unknown_macro: true };
        }
    }
}
