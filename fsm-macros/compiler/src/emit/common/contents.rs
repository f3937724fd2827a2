//! How a method gets at the machine's core, which a packed machine stores as one offset.

use proc_macro2::TokenStream;
use quote::quote;

use super::context::Context;
use super::form::FIELD;
use super::names::{U8, U64};
use super::pieces::{Access, number};
use super::routines::Routines;

/// The core of `machine`, as a place or a temporary.
pub fn core_of(cx: &Context, routines: &mut Routines, machine: &TokenStream) -> TokenStream {
    if !cx.form.is_packed() {
        return quote!(#machine.__core);
    }
    let unpack = routines.function("unpack", |_, name| {
        let (inner, private, leaves) = (&cx.names.inner, &cx.names.private, &cx.tree.leaves);
        let offsets = (1..leaves.len()).map(|index| number(index * FIELD));
        let (first, others) = (cx.states.leaf(leaves[0]), leaves[1..].iter().map(|&leaf| cx.states.leaf(leaf)));
        quote! {
            const fn #name(offset: #private::Offset) -> #inner {
                let leaf = match offset as #U8 { #(#offsets => #others,)* _ => #first };
                #inner { active: #private::Active::new(leaf) }
            }
        }
    });
    quote!(#unpack(#machine.__core))
}

/// What a machine with `core` stores.
pub fn stored(cx: &Context, core: &TokenStream) -> TokenStream {
    if cx.form.is_packed() { offset_of(cx, &quote!(#core.active.first)) } else { core.clone() }
}

fn offset_of(cx: &Context, leaf: &TokenStream) -> TokenStream {
    let (private, field) = (&cx.names.private, number(FIELD));
    quote!(#private::Offset::from_low_bits(#leaf as #U64 * #field))
}

/// Makes `leaf` the only active one of `self`.
pub fn store_leaf(cx: &Context, leaf: &TokenStream) -> TokenStream {
    if cx.form.is_packed() {
        let offset = offset_of(cx, leaf);
        quote!(self.__core = #offset;)
    } else {
        quote!(self.__core.active.first = #leaf;)
    }
}

/// Binds `machine` in a method.
pub fn open_core(cx: &Context, routines: &mut Routines, access: Access) -> TokenStream {
    let (private, borrow, core) = (&cx.names.private, access.borrow(), core_of(cx, routines, &quote!(self)));
    let check = cx.form.can_be_poisoned.then(|| quote!(if machine.poisoned { #private::poisoned() }));
    quote!(let machine = #borrow #core; #check)
}

/// `Self`, around `stored`.
pub fn machine_value(cx: &Context, stored: &TokenStream) -> TokenStream {
    let projections = cx.nodes.projections_value().into_iter();
    quote!(Self { __core: #stored #(, #projections)* })
}
