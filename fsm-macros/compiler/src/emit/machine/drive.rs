//! The impls of `fsm_core::drive`, for the option `drive`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::part_events;
use crate::emit::common::context::Context;
use crate::emit::common::names::{BOOL, DURATION, FROM, ITERATOR, OPTION, STR, USIZE};
use crate::emit::common::pieces::Output;
use crate::emit::common::signatures::Signatures;
use crate::lean::Lean;

pub fn drive(cx: &Context) -> Output {
    let (declared, core, private) = (&cx.model.machine, &cx.names.core, &cx.names.private);
    // The last two have been reported.
    if declared.options.drive.is_none() || declared.is_async || declared.error.is_some() {
        return Output::default();
    }
    let Signatures { scopes, machine, any_event, .. } = cx.signatures;
    let (mut scope, mut count) = (scopes.all.clone(), 0_usize);
    let types = declared.parameters.iter().map(|parameter| {
        parameter.ty.with_named_impls(&mut |bounds| {
            count += 1;
            let name = cx.names.fresh(&format!("Given{count}"));
            scope = scope.with(&name, quote!(#name: #bounds));
            name
        })
    });
    let types: Vec<TokenStream> = types.gather();
    let names: Vec<_> = (0..types.len()).map(|index| format_ident!("argument_{index}")).gather();
    let (ty, pattern) = if let [only] = &types[..] {
        (only.clone(), quote!(#(#names)*))
    } else {
        (quote!((#(#types),*)), quote!((#(#names),*)))
    };
    let tick = if cx.plan.slots.keeps_time {
        quote!(Self::tick(self, dt, #(#names),*))
    } else {
        quote!(::core::default::Default::default())
    };
    let ticking = scope.impl_of(&quote!(#core::drive::Tick<#ty> for #machine));
    let handling = scope.impl_of(&quote!(#core::drive::Handle<#any_event, #ty> for #machine));
    let for_parts = part_events::event_enums(cx).into_iter().map(|(included, events)| {
        let event = part_events::enum_type(cx, included, events);
        let scope = scope.with_lifetime(cx.signatures.borrowed.as_ref().filter(|_| events.borrows));
        let head = scope.impl_of(&quote!(#core::drive::Handle<#event, #ty> for #machine));
        quote! {
            #head {
                #[inline]
                fn handle(&mut self, event: #event, #pattern: #ty) -> #BOOL {
                    Self::handle(self, #FROM::from(event), #(#names),*)
                }
            }
        }
    });
    let state = &cx.names.state;
    let naming = cx.signatures.machine_impl(&quote!(#private::NamesItsLeaves for));
    let impls = quote! {
        #[doc(hidden)]
        #naming {
            fn active_name(&self, nth: #USIZE) -> #OPTION<&'static #STR> {
                #ITERATOR::nth(&mut Self::active_states(self), nth).map(|leaf| #state::name(&leaf))
            }
        }

        #ticking {
            #[inline]
            fn tick(&mut self, dt: #DURATION, #pattern: #ty) -> #core::Ticked { #tick }
            #[inline]
            fn is_finished(&self) -> #BOOL { Self::is_finished(self) }
            #[inline]
            fn table(&self) -> &'static #core::Table { Self::TABLE }
            #[inline]
            fn active_names(&self) -> #core::drive::ActiveNames<'_> { #private::active_names(self) }
        }

        #handling {
            #[inline]
            fn handle(&mut self, event: #any_event, #pattern: #ty) -> #BOOL { Self::handle(self, event, #(#names),*) }
        }

        #(#for_parts)*
    };
    Output { items: TokenStream::new(), impls }
}
