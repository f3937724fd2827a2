//! Tells the explorer what has been used. Without the option `explore`, each function here gives nothing.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use crate::emit::common::context::Context;
use crate::emit::common::names::ident;
use crate::emit::common::pieces::number;
use crate::model::Row;

/// The static that describes the table to the explorer.
pub const DESCRIPTION: &str = "EXPLORED";

fn told(cx: &Context, function: &str, argument: &dyn Fn() -> TokenStream) -> Option<TokenStream> {
    let description = cx.model.machine.options.explore.then(|| cx.names.private_item(DESCRIPTION))?;
    let (private, function, argument) = (&cx.names.private, ident(function), argument());
    Some(quote!(#private::explore::#function(&#description, #argument);))
}

/// For a row that fires, rejects or defers, and a hook that runs.
pub fn report_use(cx: &Context, row: &Row) -> Option<TokenStream> {
    told(cx, "row_is_used", &|| number(row.index).into_token_stream())
}

/// Before and after each move, since a state may be left in the call that enters it.
pub fn report_leaves(cx: &Context) -> Option<TokenStream> {
    told(cx, "leaves_are_active", &|| quote!(machine.active))
}

pub fn report_clock_read(cx: &Context) -> Option<TokenStream> {
    told(cx, "clock_is_read", &|| quote!(machine.active.first))
}
