//! `Serialize` for the machine: what the writer in `fsm-core` needs to read one.

use proc_macro2::TokenStream;
use quote::quote;

use super::bounds::Bounds;
use super::impls::{Serde, nested};
use crate::emit::common::contents;
use crate::emit::common::context::Context;
use crate::emit::common::names::{BOOL, ITERATOR, OPTION, RESULT, SOME, STR, U16, USIZE};
use crate::emit::common::pieces::{Access, number};
use crate::emit::common::routines::Routines;
use crate::emit::common::walk::{self, StackOrder, Walker};

pub fn saving(cx: &Context, serde: &Serde, routines: &mut Routines) -> TokenStream {
    let Serde { save, format, de } = serde;
    let bounds = Bounds::of_data(cx, serde);
    let (private, signatures, scope) =
        (&cx.names.private, &cx.signatures, bounds.for_saving(&cx.signatures.scopes.machine, de));
    let output = quote!(#RESULT<(), #format::Error>);
    let walk = walk::walk(
        cx,
        routines,
        &Walker {
            verb: "write",
            scope: scope.with(format, quote!(#format: #save::Sink)),
            sink: &quote!(#format),
            output: &output,
            stacks: StackOrder::OldestFirst,
            data: &|data| nested(&Vec::from_iter(data.iter().map(|(it, value)| bounds.saved(&it.ty, value.clone())))),
        },
    );
    let (inner, shape, open) =
        (&signatures.inner, walk::shape(cx, routines), contents::open_core(cx, routines, Access::Shared));
    let last_child = if cx.plan.slots.remembering.is_empty() { quote!(&[]) } else { quote!(&self.last_child) };
    let state = &cx.names.state;
    let history = match cx.model.machine.options.history {
        Some(_) => quote!(#ITERATOR::map(#ITERATOR::rev(self.recent.iter()), #state::name)),
        None => quote!(::core::iter::empty()),
    };
    let owes_done = owes_done_method(cx);
    let deferred = cx.plan.kept.first().map(|_| {
        quote!(fn deferred(&self) -> #OPTION<impl #save::Serialize> { #SOME(#save::WithShape(&self.kept, #shape)) })
    });
    let has_status = cx.model.machine.options.status.then(|| quote!(const HAS_STATUS: #BOOL = true;));
    let head = scope.impl_of(&quote!(#save::Save for #inner));
    let serialize = serde.serialize(&scope, &signatures.machine, &quote!(#open #save::save(machine, to)));
    quote! {
        #serialize
        #head {
            const SHAPE: #private::Shape = #shape;
            fn walk<#format: #save::Sink>(&self, sink: &mut #format) -> #output { #walk }
            #owes_done
            #deferred
            #has_status

            fn last_child(&self) -> &[#U16] { #last_child }
            fn history(&self) -> impl ::core::iter::ExactSizeIterator<Item = &'static #STR> { #history }
        }
    }
}

/// For `Save`.
fn owes_done_method(cx: &Context) -> Option<TokenStream> {
    let arms = cx.plan.done_turns.iter().map(|&state| {
        let (id, turn, is_done) = (number(state.0), number(cx.plan.done_turn(state)), cx.states.is_done(state));
        quote!(#id => machine.owed.has(#turn) && #is_done,)
    });
    cx.form.can_owe_done.then(|| {
        quote! {
            fn owes_done(&self, state: #USIZE) -> #BOOL {
                let machine = self;
                match state { #(#arms)* _ => false }
            }
        }
    })
}
