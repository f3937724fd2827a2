//! What a table has to ask before it can be compiled, and the answers that it gets.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use quote::quote;

use crate::findings::{Finding, Result};
use crate::lean::Lean;
use crate::limits;
use crate::rust::tokens::{self, is_char, is_word};

/// Each list is in the order of first mention.
#[derive(Clone, Default)]
pub struct Answers {
    pub conditions: Vec<bool>,
    /// What each part carries.
    pub parts: Vec<TokenTree>,
}

/// Each distinct one once.
pub enum Question {
    Conditions(Vec<TokenStream>),
    /// The paths of the parts.
    Parts(Vec<TokenStream>),
}

impl Answers {
    /// Takes `@answers [conditions] [parts] { table }` apart. A table without answers is handed back as it is.
    pub fn split_off(input: &[TokenTree]) -> (Self, Vec<TokenTree>) {
        let inside = |at: usize, delimiter| tokens::group(input.get(at), delimiter).map(|it| tokens::list(it.stream()));
        if is_char(input.first(), '@')
            && is_word(input.get(1), "answers")
            && let (Some(conditions), Some(parts)) = (inside(2, Delimiter::Bracket), inside(3, Delimiter::Bracket))
            && let Some(table) = inside(4, Delimiter::Brace)
        {
            return (Self { conditions: conditions.iter().map(|it| is_word(Some(it), "true")).gather(), parts }, table);
        }
        (Self::default(), input.to_vec())
    }

    /// The reverse of `split_off`.
    pub fn with_table(&self, table: &[TokenTree]) -> TokenStream {
        let Self { conditions, parts } = self;
        quote!(@answers [#(#conditions)*] [#(#parts)*] { #(#table)* })
    }
}

impl Question {
    /// Each answer takes one level of rustc's recursion limit.
    pub fn within_limit(self, answered: usize) -> Result<Self> {
        let (Self::Conditions(asked) | Self::Parts(asked)) = &self;
        let Some(extra) = asked.get(limits::CONDITIONS_AND_PARTS.saturating_sub(answered)) else { return Ok(self) };
        let span = extra.clone().into_iter().last().map_or(Span::call_site(), |token| token.span());
        let message = format!(
            "with this, the table has more than {} distinct conditions and parts",
            limits::CONDITIONS_AND_PARTS
        );
        Err(Finding::new(span, message).help("gather several into one part, which counts once"))
    }

    /// A macro call that ends in a call of `fsm!` with `answers` and the new ones.
    pub fn ask(&self, core: &TokenTree, answers: &Answers, table: &[TokenTree]) -> TokenStream {
        let known = &answers.conditions;
        match self {
            Self::Conditions(conditions) => quote!(#core::__conditions! { [#((#conditions))*] [] { #(#table)* } }),
            Self::Parts(paths) => {
                let (first, rest) = (paths.first(), paths.iter().skip(1));
                quote!(#first! { [#((#rest))*] #core [#(#known)*] [] { #(#table)* } })
            }
        }
    }
}
