//! Notices a `return` in a target's argument or a raised payload, which would leave a move half done.
//!
//! It can come from inside a macro, so the row's function reports how far it got, and its caller checks.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use crate::emit::common::context::Context;
use crate::emit::common::names::BOOL;
use crate::model::{Jump, Row};

fn is_watched(row: &Row) -> bool {
    row.origin.is_own()
        && row.target.jumps().iter().any(|jump| !matches!(jump, Jump::Stay | Jump::Reject(_) | Jump::Defer(_)))
        && row.value_code().any(|code| code.may_return())
}

/// The parameter of the row's function, and the argument for it.
pub fn midway_flag(row: &Row) -> Option<(TokenStream, TokenStream)> {
    is_watched(row).then(|| (quote!(is_midway: &mut #BOOL,), quote!(&mut is_midway,)))
}

/// `act`, which is the middle of a move.
pub fn flagged(row: &Row, act: TokenStream) -> TokenStream {
    if is_watched(row) { quote!(*is_midway = true; #act *is_midway = false;) } else { act }
}

/// `call`, which fires `row`, and the check after it.
pub fn checked_for_return(cx: &Context, row: &Row, call: TokenStream) -> TokenStream {
    if !is_watched(row) {
        return call;
    }
    // With this span, the panic's location is the user's.
    let span = row.value_code().find_map(|code| code.facts.returns.first().copied());
    let span = span.unwrap_or(row.written.target_place.start);
    let (private, text) = (&cx.names.private, format!("{} + {}", row.written.source, row.written.trigger));
    let panic = quote_spanned!(span=> stray_return(#text));
    let imported = quote_spanned!(span=> stray_return);
    quote!({
        let mut is_midway = false;
        let result = #call; if is_midway { use #private::#imported; #panic } result })
}
