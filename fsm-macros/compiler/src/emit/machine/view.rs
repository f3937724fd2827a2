//! The `self` that rows see.

use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::common::context::Context;
use crate::emit::common::names::{BOOL, DURATION, NONE, Names, OPTION, U32};
use crate::emit::common::pieces::number;
use crate::emit::common::routines::Routines;
use crate::model::{ROOT, StateId};

/// The `self` of a row from `source`. `seen` is the leaves that it shows.
pub fn view_of(cx: &Context, source: StateId, seen: &TokenStream, is_update: bool) -> TokenStream {
    let (view, state) = (path(cx), cx.states.active_leaf(source));
    let clock = cx.plan.slots.keeps_time.then(|| clock(cx, clock_slot(cx, source), is_update)).into_iter();
    let previous = cx.model.machine.options.history.map(|_| quote!(previous: machine.recent.newest().copied(),));
    quote!(#view { active: #seen, state: #state, #(clock: #clock,)* #previous })
}

pub fn clock_slot(cx: &Context, source: StateId) -> Option<usize> {
    if source == ROOT { Some(0) } else { cx.plan.slots.clocks.own(source) }
}

/// An `update` hook sees the time that its tick is about to add.
pub fn clock(cx: &Context, slot: Option<usize>, is_update: bool) -> TokenStream {
    let private = &cx.names.private;
    match (slot.filter(|_| cx.plan.slots.keeps_time).map(number), is_update) {
        (None, _) => quote!(#private::Clock::ZERO),
        (Some(slot), false) => quote!(machine.time.clock(#slot)),
        (Some(slot), true) => quote!(machine.time.clock(#slot).plus(dt)),
    }
}

/// For a type that has a `clock`.
pub fn clock_methods() -> TokenStream {
    quote! {
        /// The time since the row's source was entered.
        #[inline]
        fn elapsed(self) -> #DURATION { self.clock.elapsed() }
        /// The ticks since the row's source was entered.
        #[inline]
        fn ticks(self) -> #U32 { self.clock.ticks() }
        /// Whether no tick has been counted since the row's source was entered.
        #[inline]
        fn just_entered(self) -> #BOOL { self.clock.ticks() == 0 }
    }
}

/// The view is in a module, where its name can read well in messages and hide no type of the user's.
pub fn path(cx: &Context) -> TokenStream {
    let view = &cx.names.view;
    quote!(__view::#view)
}

pub fn view(cx: &Context, routines: &mut Routines) -> Option<TokenStream> {
    let methods = std::mem::take(&mut routines.view_methods).into_values();
    let (Names { core, view, state, .. }, private, active) = (cx.names, &cx.names.private, cx.states.active_type());
    let (clock_field, clock_methods) =
        cx.plan.slots.keeps_time.then(|| (quote!(pub(super) clock: #private::Clock,), clock_methods())).unzip();
    let (previous_field, previous_method) = cx
        .model
        .machine
        .options
        .history
        .map(|_| {
            (
                quote!(pub(super) previous: #OPTION<State>,),
                quote! {
                    /// What the machine's `state()` was before it last changed.
                    #[inline]
                    fn previous(self) -> #OPTION<#state> { self.previous }
                },
            )
        })
        .unzip();
    // A call of `previous` without the option has been reported already.
    let is_called = || cx.model.rows.iter().any(|row| row.reads_previous().is_some());
    let reported_method =
        (previous_method.is_none() && is_called()).then(|| quote!(fn previous(self) -> #OPTION<#state> { #NONE }));
    let is_in_argument = cx.model.arguments().any(|argument| argument.self_span.is_some());
    (methods.len() > 0 || is_in_argument).then(|| {
        quote! {
            mod __view {
                pub(super) trait Link { type Active: ::core::marker::Copy; type State: ::core::marker::Copy; }
                type State = <() as Link>::State;

                #[derive(::core::clone::Clone, ::core::marker::Copy)]
                pub(super) struct #view {
                    pub(super) active: <() as Link>::Active,
                    pub(super) state: State,
                    #clock_field
                    #previous_field
                }
            }

            impl __view::Link for () { type Active = #active; type State = #state; }

            impl __view::#view {
                /// Whether a state, a parent or a member of a tag is active.
                fn is_in(self, states: impl #core::StateSet<#state>) -> #BOOL {
                    self.active.first_in(states).is_some()
                }
                /// The first active leaf under the row's source.
                #[inline]
                fn state(self) -> #state { self.state }
                #clock_methods #previous_method #reported_method
                #(#methods)*
            }
        }
    })
}
