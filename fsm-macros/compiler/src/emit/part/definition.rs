//! The part's type, which is also the `self` of its rows.

use quote::quote;

use crate::emit::common::context::Context;
use crate::emit::common::names::{BOOL, ITERATOR, Names, STR, U32};
use crate::emit::common::pieces::{Output, number};
use crate::emit::common::table::place_of;
use crate::emit::docs::{documented, links_to_parts};
use crate::emit::machine::{clock_methods, must_bind};

pub fn definition(cx: &Context, page: &str) -> Output {
    let (Names { core, private, visibility, declared, machine: name, state, .. }, model) = (cx.names, cx.model);
    let attributes = documented(&model.machine.attributes, &[], "A part, which a table can `use`.", page);
    let (leaves, clock_methods) = (number(cx.tree.own_leaves().len()), clock_methods());
    let (places, rows) =
        (model.rows.iter().map(place_of).map(|[file, line]| quote!((#file, #line))), number(model.rows.len()));
    let links = links_to_parts(model);
    let lone_names = must_bind(model);
    Output {
        items: quote! {
            #attributes #links
            #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug)]
            #[allow(dead_code)]
            #visibility struct #declared { leaves: [#BOOL; #leaves], clock: #private::Clock }
        },
        impls: quote! {
            #[allow(dead_code)]
            impl #name {
                #[doc(hidden)]
                pub const __PLACES: [(&'static #STR, #U32); #rows] = [#(#places),*];

                #[doc(hidden)]
                #[inline]
                pub const fn __view(clock: #private::Clock, leaves: [#BOOL; #leaves]) -> Self { Self { leaves, clock } }

                /// Whether one of the part's states, parents or tags is active.
                #[inline]
                fn is_in(self, states: impl #core::StateSet<#state>) -> #BOOL {
                    let mut leaves = #ITERATOR::zip(#state::ALL.iter(), self.leaves);
                    #ITERATOR::any(&mut leaves, |(&leaf, is_active)| is_active && #core::StateSet::contains(states, leaf))
                }

                #clock_methods
            }
            #lone_names
        },
    }
}
