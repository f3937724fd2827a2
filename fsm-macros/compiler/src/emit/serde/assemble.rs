//! Puts the impls together.

use proc_macro2::{Span, TokenStream};
use quote::quote;

use super::impls::Serde;
use super::{bounds, enums, loading, saving};
use crate::emit::common::context::Context;
use crate::emit::common::pieces::Output;
use crate::emit::common::routines::Routines;

pub fn saves(cx: &Context, routines: &mut Routines) -> Output {
    if !cx.model.machine.options.serde {
        return Output::default();
    }
    let (private, de) =
        (&cx.names.private, syn::Lifetime { apostrophe: Span::call_site(), ident: cx.names.fresh("de") });
    let serde = &Serde { save: quote!(#private::save), de, format: cx.names.fresh("Format") };
    let groups = cx.model.has_groups().then(|| {
        let (parents, tags) = (cx.tree.ids().filter(|&state| !cx.tree[state].is_leaf()), cx.model.tags.iter());
        enums::names(cx, serde, &cx.names.group, parents, tags.map(|tag| &tag.ident))
    });
    let parts = [
        enums::names(cx, serde, &cx.names.state, cx.tree.leaves.iter().copied(), [].into_iter()),
        enums::events(cx, serde),
        saving::saving(cx, serde, routines),
        loading::loading(cx, serde, routines),
    ];
    let kept = enums::kept_events(cx, serde);
    let check = bounds::data_check(cx);
    Output { items: TokenStream::new(), impls: quote!(#(#parts)* #groups #kept #check) }
}
