//! What saving asks of the types of data and payloads.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::impls::Serde;
use crate::emit::common::context::Context;
use crate::emit::common::generics::{self, Scope};
use crate::emit::common::pieces::number;
use crate::lean::Lean;
use crate::ordered::{Map, Set};
use crate::rust::{Type, tokens};
use crate::spelling;

/// The types that the impls of the machine, or those of the event enum, have a bound for.
pub struct Bounds<'a> {
    save: &'a TokenStream,
    /// Each once, with its number if it must be kept apart.
    types: Vec<(&'a Type, Option<usize>)>,
    /// The types that hold the implementing type itself. A bound on one would send rustc round in a circle.
    has_recursive: bool,
}

impl<'a> Bounds<'a> {
    pub fn of_data(cx: &Context<'a>, serde: &'a Serde) -> Self {
        Self::new(serde, cx.plan.stored_types(), &leading_back(cx, &cx.names.machine))
    }

    pub fn of_payloads(cx: &Context<'a>, serde: &'a Serde) -> Self {
        Self::new(serde, cx.model.payload_fields().map(|field| &field.ty).gather(), &leading_back(cx, &cx.names.event))
    }

    fn new(serde: &'a Serde, all: Vec<&'a Type>, recursive: &[String]) -> Self {
        let (mut seen, mut alike, count) = (Set::new(), Map::<String, usize>::new(), all.len());
        let all: Vec<&Type> = all.into_iter().filter(|ty| !names_any(ty, recursive)).gather();
        let has_recursive = all.len() < count;
        let distinct: Vec<&Type> = all.into_iter().filter(|ty| seen.insert(ty.with_one_lifetime.to_string())).gather();
        distinct.iter().for_each(|ty| *alike.get_or_default(ty.without_lifetimes()) += 1);
        // rustc cannot choose between two bounds that differ only in lifetimes, so each gets a trait of its own.
        let types = distinct
            .into_iter()
            .enumerate()
            .map(|(index, ty)| (ty, (alike[&ty.without_lifetimes()] > 1).then_some(index)));
        Self { save: &serde.save, types: types.gather(), has_recursive }
    }

    fn apart(&self, ty: &Type) -> Option<Literal> {
        let mut kept_apart =
            self.types.iter().filter_map(|(other, index)| Some((other.with_one_lifetime.to_string(), (*index)?)));
        kept_apart.find(|(other, _)| *other == ty.with_one_lifetime.to_string()).map(|(_, index)| number(index))
    }

    /// Under `for`, rustc does not refuse a bound that can never hold.
    pub fn for_saving(&self, scope: &Scope, de: &syn::Lifetime) -> Scope {
        let save = self.save;
        let bounds = self.types.iter().map(|&(ty, apart)| {
            let (ty, bound) =
                (&ty.with_one_lifetime, apart.map(number).map_or(quote!(Serialize), |it| quote!(SavedApart<#it>)));
            quote!(for<#de> #ty: #save::#bound)
        });
        self.with_parameters(scope, &quote!(#save::Serialize)).requiring(bounds)
    }

    pub fn for_loading(&self, scope: &Scope, de: &syn::Lifetime) -> Scope {
        let (save, types) = (self.save, self.types.iter().map(|&(ty, _)| self.loaded_type(ty)));
        self.with_parameters(scope, &quote!(#save::Deserialize<#de>))
            .requiring(types.map(|ty| quote!(#ty: #save::Deserialize<#de>)))
    }

    /// In place of the bounds on recursive types, one on each type parameter that only those use.
    fn with_parameters(&self, scope: &Scope, bound: &TokenStream) -> Scope {
        let is_used = |name: &TokenStream| self.types.iter().any(|(ty, _)| names_any(ty, &[name.to_string()]));
        scope.clone().requiring(
            scope.types().filter(|name| self.has_recursive && !is_used(name)).map(|name| quote!(#name: #bound)),
        )
    }

    /// What to serialize for `reference`, which refers to a `ty`.
    pub fn saved(&self, ty: &Type, reference: TokenStream) -> TokenStream {
        let save = self.save;
        self.apart(ty).map_or(reference.clone(), |index| quote!(&#save::SavedApart::<#index>::view(#reference)))
    }

    /// What to deserialize for a `ty`.
    pub fn loaded_type(&self, ty: &Type) -> TokenStream {
        let (save, named) = (self.save, &ty.with_one_lifetime);
        self.apart(ty).map_or(named.clone(), |index| quote!(#save::Apart<#index, #named>))
    }

    /// The `ty` in `value`, which has that type.
    pub fn loaded(&self, ty: &Type, value: TokenStream) -> TokenStream {
        let save = self.save;
        self.apart(ty).map_or(value.clone(), |index| quote!(#save::Apart::<#index, _>::into_inner(#value)))
    }
}

fn names_any(ty: &Type, names: &[String]) -> bool {
    let words = tokens::words(&quote!(#ty));
    names.iter().any(|name| words.contains(name))
}

/// `own`, and the other of the machine and its event enum if each of them holds the other.
fn leading_back(cx: &Context, own: &Ident) -> Vec<String> {
    let both = [&cx.names.machine, &cx.names.event].map(spelling::text);
    let is_mutual = cx.model.payload_fields().any(|field| names_any(&field.ty, &both[..1]))
        && cx.plan.stored_types().iter().any(|ty| names_any(ty, &both[1..]));
    if is_mutual { both.into() } else { vec![spelling::text(own)] }
}

/// A type that cannot be saved fails only this check, since the impls have it as a bound.
pub fn data_check(cx: &Context) -> TokenStream {
    let (core, mut seen, mut types) = (&cx.names.core, Set::new(), cx.plan.stored_types());
    types
        .retain(|ty| generics::mentioned(&cx.model.machine.generics, &quote!(#ty)).is_empty() && seen.insert(&ty.text));
    quote!(#(const _: () = <#types as #core::Savable>::CHECKED;)*)
}
