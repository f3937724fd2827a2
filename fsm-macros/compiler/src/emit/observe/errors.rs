//! Tells the inspector of the errors of a call. That takes both `inspect` and an `error` line.

use proc_macro2::TokenStream;
use quote::quote;

use super::values;
use crate::emit::common::context::Context;
use crate::emit::common::names::ident;
use crate::emit::common::pieces::number;
use crate::model::Row;

/// The code of a row that can give an error.
#[derive(Clone, Copy)]
pub enum Clause {
    Attempt,
    Scrutinee,
    Action,
    Reject,
}

fn watch(cx: &Context) -> Option<TokenStream> {
    values::watch(cx).filter(|_| cx.signatures.error.is_some())
}

/// Declares `call` for a method of a machine that exists.
pub fn begin_call(cx: &Context) -> TokenStream {
    let (new_call, error) = (&cx.signatures.new_call, quote!(error));
    let witness = watch(cx).map(|_| {
        let is_withheld = cx.model.machine.withholds_errors;
        let (parameter, shown) =
            (if is_withheld { quote!(_) } else { error.clone() }, values::shown(cx, &error, is_withheld));
        quote!(call.witness.of(machine, |#parameter| #shown);)
    });
    quote!(#new_call #witness)
}

/// Stands right before `call` is given what may be an error.
pub fn blame(cx: &Context, row: &Row, clause: Clause) -> Option<TokenStream> {
    let (watch, row) = (watch(cx)?, number(row.index));
    let clause = ident(match clause {
        Clause::Attempt => "Attempt",
        Clause::Scrutinee => "Scrutinee",
        Clause::Action => "Action",
        Clause::Reject => "Reject",
    });
    Some(quote!(call.witness.blame(#row, #watch::Clause::#clause);))
}
