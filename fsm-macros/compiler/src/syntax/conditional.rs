//! `#[cfg_attr(…, fsm(…))]` before `machine`.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;

use crate::lean::Lean;
use crate::rust::tokens::{self, is_char, is_word};

/// A macro cannot evaluate a `cfg`, so it calls itself twice and lets rustc keep one call.
/// Returns `None` if no option is conditional.
pub fn split(core: &TokenTree, table: &[TokenTree]) -> Option<TokenStream> {
    let attributes = table
        .chunks(2)
        .map_while(|pair| tokens::group(pair.get(1), Delimiter::Bracket).filter(|_| is_char(pair.first(), '#')));
    attributes.enumerate().find_map(|(index, brackets)| {
        let attribute = tokens::unwrapped(tokens::list(brackets.stream()));
        let arguments = tokens::group(attribute.get(1), Delimiter::Parenthesis)
            .filter(|_| is_word(attribute.first(), "cfg_attr"))?;
        let arguments = tokens::list(arguments.stream());
        let parts: Vec<&[TokenTree]> = tokens::split_at_commas(&arguments).gather();
        let (condition, conditional) = parts.split_first()?;
        let (before, after) = (&table[..index * 2], &table[index * 2 + 2..]);
        conditional.iter().any(|part| is_word(part.first(), "fsm")).then(|| {
            let conditional = conditional.iter().map(|part| quote!(#[#(#part)*]));
            quote! {
                #[cfg(#(#condition)*)]
                #core::fsm! { #(#before)* #(#conditional)* #(#after)* }
                #[cfg(not(#(#condition)*))]
                #core::fsm! { #(#before)* #(#after)* }
            }
        })
    })
}
