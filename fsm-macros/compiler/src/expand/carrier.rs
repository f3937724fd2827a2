//! How a part gets to its hosts: as text in a `macro_rules!` that has the part's name.
//!
//! As text, it keeps its `$`s, and has no spans that an editor or a message could lead to twice.

use std::hash::{DefaultHasher, Hash, Hasher};

use proc_macro2::{Delimiter, Group, Ident, Literal, Spacing, Span, TokenStream, TokenTree};
use quote::{format_ident, quote};

use super::answers::Answers;
use crate::lean::Lean;
use crate::rust::tokens::{self, is_word};
use crate::spelling;

/// Stands before the brackets that `macro_rules!` has put, unseen, around a fragment.
const FRAGMENT: &str = "__fsm_fragment";

pub struct Carried {
    /// Differs for any two parts, even if they read the same.
    pub id: String,
    /// With its answers. `None` for a part with mistakes, which have been reported.
    pub table: Option<(Answers, Vec<TokenTree>)>,
}

impl Carried {
    pub fn new(name: &Ident, table: Option<(Answers, Vec<TokenTree>)>) -> Self {
        let mut hasher = DefaultHasher::new();
        // The span tells apart two expansions of one `macro_rules!`.
        (format!("{:?}", Span::call_site()), table.as_ref().map(|(_, table)| text(table))).hash(&mut hasher);
        Self { id: format!("__fsm_part_{}_{:016x}", spelling::text(name), hasher.finish()), table }
    }

    /// Reads an answer. Its tokens get `span`.
    pub fn read(answer: &TokenTree, span: Span) -> Option<Self> {
        let mut inside = tokens::list(tokens::group(Some(answer), Delimiter::Parenthesis)?.stream());
        // Within another part's text, it is not quoted again.
        if let [TokenTree::Literal(literal)] = &inside[..] {
            let syn::Lit::Str(text) = syn::Lit::new(literal.clone()) else { return None };
            inside = tokens::list(text.value().parse().ok()?);
        }
        let restored = restored(&inside, span);
        let (id, table) = restored.split_first()?;
        Some(Self { id: id.to_string(), table: (!table.is_empty()).then(|| Answers::split_off(table)) })
    }

    /// What `read` reads.
    pub fn to_answer(&self) -> TokenTree {
        Group::new(Delimiter::Parenthesis, self.tokens()).into()
    }

    fn tokens(&self) -> TokenStream {
        let table = self.table.as_ref().map(|(answers, table)| {
            let parts = answers.parts.iter().filter_map(|part| Self::read(part, Span::call_site()));
            Answers { parts: parts.map(|part| part.to_answer()).gather(), ..answers.clone() }.with_table(table)
        });
        let id = format_ident!("{}", self.id);
        quote!(#id #table)
    }

    /// The macro, which adds the part to the answers and asks the next one. `name` is imported with the part's type.
    pub fn definition(&self, name: &Ident, visibility: &TokenStream) -> TokenStream {
        let (id, text) = (format_ident!("{}", self.id), Literal::string(&text(&tokens::list(self.tokens()))));
        let is_public = tokens::unwrapped(tokens::list(visibility.clone())).len() == 1;
        let export = is_public.then(|| quote!(#[macro_export] #[allow(non_local_definitions)]));
        quote! {
            #[doc(hidden)]
            #export
            macro_rules! #id {
                ([] $core:tt $conditions:tt [$($parts:tt)*] $table:tt) => {
                    $core::fsm! { @answers $conditions [$($parts)* (#text)] $table }
                };
                ([($($next:tt)*) $($later:tt)*] $core:tt $conditions:tt [$($parts:tt)*] $table:tt) => {
                    $($next)*! { [$($later)*] $core $conditions [$($parts)* (#text)] $table }
                };
            }
            #[doc(hidden)]
            #[allow(unused_imports, clippy::single_component_path_imports)]
            #visibility use #id as #name;
        }
    }
}

/// Text that `parse` and `restored` turn into the same tokens.
fn text(tokens: &[TokenTree]) -> String {
    let pieces = tokens.iter().map(|token| match token {
        TokenTree::Group(group) => {
            let inside = text(&tokens::list(group.stream()));
            match group.delimiter() {
                Delimiter::Parenthesis => format!("({inside})"),
                Delimiter::Brace => format!("{{{inside}}}"),
                Delimiter::Bracket => format!("[{inside}]"),
                Delimiter::None => format!("{FRAGMENT}({inside})"),
            }
        }
        TokenTree::Punct(punct) if punct.spacing() == Spacing::Joint => punct.to_string(),
        // A host only reads it, and it would not lex.
        TokenTree::Ident(word) if word == "$crate" => "crate ".to_owned(),
        other => format!("{other} "),
    });
    pieces.gather()
}

fn restored(tokens: &[TokenTree], span: Span) -> Vec<TokenTree> {
    let kept = tokens.iter().enumerate().filter(|(_, token)| !is_word(Some(token), FRAGMENT));
    let placed = kept.map(|(index, token)| {
        let mut token = token.clone();
        if let TokenTree::Group(group) = &token {
            let delimiter = if is_word(tokens[..index].last(), FRAGMENT) { Delimiter::None } else { group.delimiter() };
            token = Group::new(delimiter, restored(&tokens::list(group.stream()), span).into_iter().gather()).into();
        }
        token.set_span(span);
        token
    });
    placed.gather()
}
