//! The traits of the wrappers, and of the enums of them.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::types;
use crate::emit::common::context::Context;
use crate::emit::common::generics::Scope;
use crate::emit::common::names::{BOOL, FROM, Names, RESULT, USIZE};
use crate::emit::common::pieces::{Access, number};
use crate::emit::common::routines::Routines;
use crate::emit::common::{contents, traits};
use crate::model::StateId;

pub fn provable_impl(cx: &Context, routines: &mut Routines) -> TokenStream {
    let (state, private, open) =
        (&cx.names.state, &cx.names.private, contents::open_core(cx, routines, Access::Shared));
    let reaffirm = (!cx.tree.has_regions).then(|| contents::store_leaf(cx, &quote!(#state::ALL[leaf])));
    let head = cx.signatures.machine_impl(&quote!(#private::Provable for));
    quote! {
        #[doc(hidden)]
        #head {
            #[inline]
            fn leaf_is_active(&self, leaf: #USIZE) -> #BOOL {
                #open
                #private::ActiveLeaves::any_among(&machine.active, leaf..leaf + 1)
            }
            #[inline]
            fn reaffirm(&mut self, leaf: #USIZE) { #reaffirm }
        }
    }
}

/// The machine and `&mut` to it, each with the generics that an impl for it needs.
fn holders(cx: &Context) -> [(Scope, TokenStream); 2] {
    let (lifetime, machine, scope) = (&cx.names.lifetime, &cx.signatures.machine, &cx.signatures.scopes.machine);
    [(scope.clone(), quote!(#machine)), (scope.with_lifetime(Some(lifetime)), quote!(&#lifetime mut #machine))]
}

/// `Deref` to the machine, `Debug`, and `From` for the holder. `release` turns `typed` into that.
fn shared_traits(
    cx: &Context,
    path: &TokenStream,
    [deref, name, release]: [TokenStream; 3],
    is_broken: bool,
) -> TokenStream {
    let Names { holder, error_type, .. } = cx.names;
    let (target, deref) =
        if is_broken { (quote!(#error_type), quote!(loop {})) } else { (cx.signatures.machine.clone(), deref) };
    let ty = types::holding(cx, path, holder);
    let deref = traits::deref_impl(&types::holder_scope(cx), &ty, &target, &deref);
    let debug = types::any_holder_scope(cx).impl_of(&quote!(::core::fmt::Debug for #ty));
    let from = holders(cx).map(|(scope, held)| {
        let ty = types::holding(cx, path, &held);
        let head = scope.impl_of(&quote!(#FROM<#ty> for #held));
        quote!(#head { #[inline] fn from(typed: #ty) -> Self { #release } })
    });
    quote! {
        #deref
        #debug {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result { f.pad(#name) }
        }
        #(#from)*
    }
}

/// `From` the type at `path` for the enum of all wrappers. `body` converts `narrow`.
pub fn widening(cx: &Context, path: &TokenStream, body: &TokenStream) -> TokenStream {
    let Names { typed, holder, .. } = cx.names;
    let (narrow, wide) = (types::holding(cx, path, holder), types::holding(cx, &quote!(#typed), holder));
    let head = types::any_holder_scope(cx).impl_of(&quote!(#FROM<#narrow> for #wide));
    quote!(#head { #[inline] fn from(narrow: #narrow) -> Self { #body } })
}

pub fn wrapper_traits(cx: &Context, leaf: StateId, is_broken: bool) -> TokenStream {
    let (machine, private) = (&cx.signatures.machine, &cx.names.private);
    let (wrapper, variant, name) = (types::wrapper(cx, leaf), cx.states.variant(leaf), &cx.tree[leaf].name);
    let bodies = [quote!(self.private.machine()), quote!(#name), quote!(typed.private.release::<#machine>())];
    let shared = shared_traits(cx, &wrapper, bodies, is_broken);
    let index = number(cx.tree[leaf].leaves.start);
    let try_from = holders(cx).map(|(scope, held)| {
        let ty = types::holding(cx, &wrapper, &held);
        let head = scope.impl_of(&quote!(::core::convert::TryFrom<#held> for #ty));
        quote! {
            #head {
                type Error = #held;
                #[inline]
                fn try_from(machine: #held) -> #RESULT<Self, #held> {
                    #private::try_wrap::<#machine, _, #index, _, _>(machine)
                }
            }
        }
    });
    let widening = widening(cx, &wrapper, &quote!(Self::#variant(narrow)));
    let (proof, ty) = (types::proof(cx, &index), types::holding(cx, &wrapper, &cx.names.holder));
    let head = types::any_holder_scope(cx).impl_of(&quote!(#private::Wrapper<#proof> for #ty));
    let around = quote!(#[doc(hidden)] #head { #[inline] fn around(private: #proof) -> Self { Self { private } } });
    quote!(#shared #(#try_from)* #widening #around)
}

/// The traits of an enum with a variant for each of `leaves`.
pub fn wrapper_enum_traits(cx: &Context, path: &TokenStream, leaves: &[StateId], is_broken: bool) -> TokenStream {
    let machine = &cx.signatures.machine;
    let (variants, names): (Vec<Ident>, Vec<&String>) =
        leaves.iter().map(|&leaf| (cx.states.variant(leaf), &cx.tree[leaf].name)).unzip();
    let bodies = [
        quote!(match self { #(Self::#variants(wrapper) => wrapper.private.machine(),)* }),
        quote!(match self { #(Self::#variants(_) => #names,)* }),
        quote!(match typed { #(#path::#variants(wrapper) => wrapper.private.release::<#machine>(),)* }),
    ];
    shared_traits(cx, path, bodies, is_broken)
}
