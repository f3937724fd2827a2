//! Puts a part's items together.

use proc_macro2::TokenStream;
use quote::quote;

use super::parameters::Parameters;
use super::{definition, functions};
use crate::analyse::Plan;
use crate::emit::common::context::Context;
use crate::emit::common::names::Names;
use crate::emit::common::pieces::{Output, number};
use crate::emit::common::signatures::Signatures;
use crate::emit::docs::{Docs, part_page};
use crate::emit::machine;
use crate::expand::LentType;
use crate::model::Model;
use crate::syntax::EventEnum;

/// `types` are those that hosts name by their numbers. `drawn` is the part without a stand-in for its host.
pub fn generate_part(plan: &Plan, names: &Names, types: &[LentType], drawn: Option<&Model>) -> TokenStream {
    let signatures = Signatures::new(plan, names, 0);
    let (cx, docs) = (&Context::new(plan, names, &signatures, false), &Docs::new(plan, names, None));
    let parameters = &Parameters::new(cx);
    let (functions, of_parameters) = (functions::all(cx, parameters), parameters.functions(cx));
    let outputs = [definition::definition(cx, &part_page(plan.model, drawn, names)), machine::enums_of_part(cx, docs)];
    let (items, impls): (TokenStream, TokenStream) =
        outputs.into_iter().map(|Output { items, impls }| (items, impls)).unzip();
    let (Names { core, machine: name, lifetime, .. }, local) = (names, names.fresh("Local"));
    let event = [LentType { number: EventEnum::FIRST, ty: signatures.event.clone(), is_passed_on: false }];
    let (conversions, private, alias) = (machine::conversions(cx), &names.private, names.fresh("Alias"));
    let types = event.iter().chain(types).map(|lent| {
        let (number, ty) = (number(lent.number), &lent.ty);
        let head = quote!(#core::PartType<#lifetime, #number, #local> for #name);
        if !lent.is_passed_on {
            return quote!(#[doc(hidden)] impl<#lifetime, #local> #head { type Type = #ty; });
        }
        // A bound may name a private part, and an associated type may not.
        let bound = quote!(#ty: #private::Itself<#name, Type = #alias>);
        quote! {
            #[doc(hidden)]
            impl<#lifetime, #local, #alias: ?::core::marker::Sized> #head where #bound { type Type = #alias; }
        }
    });
    let lint_levels = plan.model.machine.attributes.lint_levels();
    // As in a machine, the user's code comes before all that quotes it.
    quote! {
        #lint_levels
        #[allow(deprecated, private_interfaces, private_bounds)]
        #[allow(clippy::too_many_arguments, clippy::multiple_bound_locations, clippy::type_complexity)]
        const _: () = {
            #[doc(hidden)]
            impl #name { #functions #of_parameters }
            #impls #conversions #(#types)*
        };
        #items
    }
}
