//! `Debug` for the machine.

use proc_macro2::TokenStream;
use quote::quote;

use super::{data, stacks};
use crate::emit::common::context::Context;
use crate::emit::common::names::{USIZE, ident};
use crate::emit::common::pieces::{Access, number};
use crate::emit::common::routines::Routines;
use crate::emit::common::{contents, generics};

use crate::model::ROOT;
use crate::spelling;
use crate::syntax::Derives;

/// Written out, since a derive would show the private layout.
pub fn debug_impl(cx: &Context, routines: &mut Routines) -> Option<TokenStream> {
    let (tree, slots, private, machine) = (cx.tree, &cx.plan.slots, &cx.names.private, &cx.names.machine);
    let condition =
        if cx.form.holds_values { Derives::of(&cx.model.machine.attributes).condition_of("Debug")? } else { quote!() };
    let name = spelling::text(machine);
    // A second panic, while reporting the first, would hide it.
    let poisoned = cx.form.can_be_poisoned.then(|| {
        quote!(if machine.poisoned {
            return fields.field("poisoned", &true).finish();
        })
    });
    let states = if tree.has_regions {
        quote!("states", &#private::list(machine.active.leaves()))
    } else {
        quote!("state", &machine.active.first)
    };
    let data = data::each_active_datum(cx, ROOT, Access::Shared, &|datum, value| {
        let (name, mut value_name) = (spelling::text(&datum.name), ident("value"));
        value_name.set_span(datum.ty.place.start);
        quote!(let #value_name = #value; fields.field(#name, #value_name);)
    });
    let time = slots.keeps_time.then(|| quote!(machine.time.debug_fields(&mut fields);));
    let stack =
        stacks::saved_leaves(cx, routines).map(|leaves| quote!(fields.field("stack", &#private::list(#leaves));));
    let remembered = slots.remembering.iter().enumerate().map(|(index, &parent)| {
        let (label, index, children) = (
            format!("history {}", tree[parent].name),
            number(index),
            tree[parent].children.iter().map(|&child| &tree[child].name),
        );
        let child = quote!([#(#children),*][machine.last_child[#index] as #USIZE]);
        quote!(fields.field(#label, &::core::format_args!("{}", #child));)
    });
    let kept = cx.plan.kept.first().map(|_| quote!(fields.field("deferred", &machine.kept);));
    let recent = cx.model.machine.options.history.map(|_| quote!(fields.field("history", &machine.recent);));
    let (scope, ty, core) =
        (&cx.signatures.scopes.machine, &cx.signatures.machine, contents::core_of(cx, routines, &quote!(self)));
    // `T: Debug` says nothing about `T::Item`.
    let projected = cx.plan.stored_types().into_iter().filter(|ty| {
        ty.has_projection(&cx.model.machine.generics)
            && !generics::mentioned(&cx.model.machine.generics, &quote!(#ty)).is_empty()
    });
    let shown = scope
        .types()
        .filter(|_| cx.form.holds_values || kept.is_some())
        .cloned()
        .chain(projected.map(|ty| quote!(#ty)));
    let shown = shown.map(|ty| quote!(#ty: ::core::fmt::Debug));
    let head = scope.clone().requiring(shown).impl_of(&quote!(::core::fmt::Debug for #ty));
    Some(quote! {
        #condition
        #head {
            #[inline]
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                let (machine, mut fields) = (&#core, f.debug_struct(#name));
                #poisoned
                fields.field(#states);
                #data
                #time
                #stack
                #(#remembered)*
                #recent #kept fields.finish()
            }
        }
    })
}
