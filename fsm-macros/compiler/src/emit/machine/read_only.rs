//! Makes rustc say why a guard cannot call a method that takes `&mut self`.
//!
//! Only rustc knows which methods those are, and it calls `dice` "a `&` reference" although the table declares it
//! `&mut`. Its message quotes the variable, so a guard calls methods through a copy whose name gives the reason.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use super::places::Variable;
use super::scope::resolved;

use crate::emit::common::names::BOOL;
use crate::model::Row;
use crate::ordered::Map;
use crate::rust::{Code, with_receiver_renamed};
use crate::spelling;

/// `guard` as a block, where `variables` are bound by shared references. `code` is its statement.
pub fn guard_block(
    row: &Row,
    guard: &Code,
    mut code: TokenStream,
    variables: &[Variable],
    hygiene: &Map<String, Span>,
) -> TokenStream {
    let mut copies = TokenStream::new();
    for variable in variables.iter().filter(|variable| variable.is_exclusive()) {
        let (original, name) = (resolved(variable.name(), hygiene), spelling::text(variable.name()));
        let copy = format!("{name}_as_guards_see_it");
        let is_free = !row.may_bind(&name) && !guard.mentions.contains(&copy);
        // Two underscores in a row are not snake case.
        if is_free && guard.is_plain_receiver(&name) && !name.ends_with('_') {
            code = with_receiver_renamed(code, &name, &copy);
            let copy = Ident::new(&copy, original.span());
            copies.extend(quote!(let #copy = &*#original;));
        }
    }
    quote!({ #copies let value: #BOOL = #code value })
}
