//! The runtime machine: its type, its queries and its traits.

use proc_macro2::TokenStream;
use quote::quote;

use super::storage::{self, COMPARISONS};
use super::{data, debug, dispatch, jumps, kept, stacks, start, tick};
use crate::diagram;
use crate::emit::common::context::Context;
use crate::emit::common::names::{BOOL, CLONE, ITERATOR, Names, OPTION, STR};
use crate::emit::common::pieces::{Access, Output};
use crate::emit::common::routines::Routines;
use crate::emit::common::{contents, table, traits};
use crate::emit::docs::{documented, links_to_parts};
use crate::emit::observe::reports;
use crate::lean::Lean;
use crate::model::ROOT;

pub fn definition(cx: &Context, page: &str, routines: &mut Routines) -> Output {
    let (Names { core, visibility, declared, error_type, .. }, private) = (cx.names, &cx.names.private);
    let (scope, derives) = (&cx.signatures.scopes.machine, storage::supplied_derives(cx));
    // Each of these is supplied, or has been reported.
    let mut taken = vec!["Debug", "Default", "Serialize", "Deserialize", "PartialOrd", "Ord"];
    taken.extend(derives.iter().concat_map(|_| COMPARISONS).chain(cx.model.machine.options.inspect.then_some("Copy")));
    let attributes = documented(&cx.model.machine.attributes, &taken, "A state machine.", page);
    let attributes = [attributes, links_to_parts(cx.model)].into_iter().gather::<TokenStream>();
    let methods = [
        Some(start::start_methods(cx, routines)),
        Some(dispatch::event_methods(cx, routines)),
        tick::time_methods(cx, routines),
        Some(queries(cx, routines)),
        data::data_methods(cx, routines),
        kept::methods(cx, routines),
        jumps::history_methods(cx, routines),
        jumps::force_methods(cx, routines),
        reports::inspect_methods(cx, routines),
    ];
    let (table, traits, debug, default) = (
        table::placed_table(cx, routines),
        machine_traits(cx),
        debug::debug_impl(cx, routines),
        start::default_impl(cx, routines),
    );
    let svg = cx.model.machine.options.svg.then(|| {
        let svg = diagram::standalone(cx.model, diagram::Host::File);
        quote!(#[doc = "The diagram, as the text of an SVG file."] pub const SVG: &'static #STR = #svg;)
    });
    // A row that was left out may have been the reason for a method.
    let any_method = cx
        .form
        .is_broken
        .then(|| traits::deref_impl(scope, &cx.signatures.machine, &quote!(#error_type), &quote!(loop {})));
    let contents = if cx.form.is_packed() { quote!(#private::Offset) } else { cx.signatures.inner.clone() };
    let projections = cx.nodes.projections_declaration();
    let (generics, bounds, head) = (scope.defined(), scope.where_clause(), cx.signatures.machine_impl(&quote!()));
    Output {
        items: quote! {
            #derives
            #attributes
            #[allow(dead_code)]
            #visibility struct #declared #generics #bounds { __core: #contents, #projections }
        },
        impls: quote! {
            #head {
                /// The states, events and rows, to read at run time.
                pub const TABLE: &'static #core::Table = #table;
                #svg
                #(#methods)*
            }
            #default
            #traits
            #debug
            #any_method
        },
    }
}

fn queries(cx: &Context, routines: &mut Routines) -> TokenStream {
    let (Names { core, state, group, .. }, private, shared) =
        (cx.names, &cx.names.private, contents::open_core(cx, routines, Access::Shared));
    let (is_finished, is_poisoned) =
        (cx.states.is_done(ROOT), if cx.form.can_be_poisoned { quote!(self.__core.poisoned) } else { quote!(false) });
    let table = table::table(cx, routines);
    let [owned, borrowing] = [false, true].map(|borrows_self| traits::captures(cx, borrows_self));
    let state_in = cx.model.has_groups().then(|| {
        quote! {
            /// The first active leaf in a parent or tag, if there is one.
            #[inline]
            #[must_use]
            pub fn state_in(&self, group: #group) -> #OPTION<#state> { #shared machine.active.first_in(group) }
        }
    });
    let stack = stacks::saved_leaves(cx, routines).map(|leaves| {
        quote! {
            /// The leaves that `push` has saved, newest first.
            #[inline]
            pub fn stack(&self) -> impl #ITERATOR<Item = #state> + #CLONE + #borrowing { #shared #leaves }
        }
    });
    quote! {
        /// The active leaf; with regions, that of the first region.
        #[doc(alias("current", "current_state", "get_state"))]
        #[inline]
        #[must_use]
        pub const fn state(&self) -> #state { #shared machine.active.first }

        /// All active leaves, in declared order.
        #[inline]
        pub fn active_states(&self) -> impl #ITERATOR<Item = #state> + #CLONE + #owned {
            #shared
            machine.active.leaves()
        }

        /// Whether a leaf, a parent or a member of a tag is active.
        #[inline]
        #[must_use]
        pub fn is_in(&self, states: impl #core::StateSet<#state>) -> #BOOL {
            #shared
            machine.active.first_in(states).is_some()
        }

        #state_in

        /// The names of the events that have a row from the active states, whatever its guard. A `reject` is none.
        #[inline]
        pub fn event_names(&self) -> impl #ITERATOR<Item = &'static #STR> + #CLONE + #owned {
            #shared
            #private::event_names(#table, machine.active)
        }

        #stack

        /// Whether it has reached a top-level final state, where it ignores events and ticks.
        #[inline]
        #[must_use]
        pub fn is_finished(&self) -> #BOOL { #shared #is_finished }

        /// Whether a panic interrupted a transition. Any other use of a poisoned machine panics.
        #[inline]
        #[must_use]
        pub const fn is_poisoned(&self) -> #BOOL { #is_poisoned }
    }
}

fn machine_traits(cx: &Context) -> TokenStream {
    let (Names { core, state, .. }, private) = (cx.names, &cx.names.private);
    let active = cx.states.active_type();
    let heads = [quote!(#private::Generated for), quote!(#core::StateMachine for)];
    let [generated, state_machine] = heads.map(|head| cx.signatures.machine_impl(&head));
    quote! {
        #[doc(hidden)]
        #generated {}
        #state_machine {
            type State = #state;
            #[doc(hidden)]
            type __Active = #active;
            const TABLE: &'static #core::Table = Self::TABLE;

            #[inline]
            fn state(&self) -> #state { Self::state(self) }
            #[inline]
            fn active_states(&self) -> impl #ITERATOR<Item = #state> + #CLONE { Self::active_states(self) }
            #[inline]
            fn event_names(&self) -> impl #ITERATOR<Item = &'static #STR> + #CLONE { Self::event_names(self) }
            #[inline]
            fn is_finished(&self) -> #BOOL { Self::is_finished(self) }
            #[inline]
            fn is_poisoned(&self) -> #BOOL { Self::is_poisoned(self) }
        }
    }
}
