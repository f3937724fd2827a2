//! `Deserialize` for the machine: what the loader in `fsm-core` needs to build one.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::bounds::Bounds;
use super::impls::{Serde, nested};

use crate::emit::common::context::Context;
use crate::emit::common::names::{BOOL, ERR, NONE, OK, OPTION, RESULT, SOME, USIZE};
use crate::emit::common::nodes::data_field;
use crate::emit::common::pieces::{Access, number};
use crate::emit::common::routines::Routines;
use crate::emit::common::signatures::{Function, Role};
use crate::emit::common::{contents, walk};
use crate::emit::machine::values;
use crate::emit::machine::{done, stacks, start, storage};
use crate::lean::Lean;
use crate::model::StateId;
use crate::spelling;
use crate::syntax::Datum;

/// A state's data while it is being loaded: an `Option` of each datum.
struct Blanks {
    variables: Vec<Ident>,
    /// Each datum, from the `value` in its `Option`.
    values: Vec<TokenStream>,
    /// The list of those, and its type.
    pattern: TokenStream,
    ty: TokenStream,
    empty: TokenStream,
}

pub fn loading(cx: &Context, serde: &Serde, routines: &mut Routines) -> TokenStream {
    let (Serde { save, de, .. }, bounds) = (serde, &Bounds::of_data(cx, serde));
    let (private, signatures, slots, leaf) = (&cx.names.private, &cx.signatures, &cx.plan.slots, &cx.names.state);
    let (inner, shape, scope) =
        (&signatures.inner, walk::shape(cx, routines), bounds.for_loading(&signatures.scopes.machine, de));
    let [states, timers] = [cx.tree.states.len(), cx.plan.schedule.timers.len()].map(number);
    let (blank, restless) = (start::blank_core(cx), done::owe_restless(cx, routines));
    let value = contents::machine_value(cx, &quote!(core));
    let body = quote! {
        let mut core = #blank;
        let machine = &mut core;
        #save::load::<#states, #timers, #inner, _>(machine, from)?;
        #restless
        #OK(#value)
    };
    let deserialize = serde.deserialize(&scope, &signatures.machine, &body);
    let head = scope.with_lifetime(Some(de)).impl_of(&quote!(#save::Load<#de> for #inner));
    let last_child = if slots.remembering.is_empty() { quote!(&mut []) } else { quote!(&mut self.last_child) };
    let (time, data) =
        (slots.keeps_time.then(|| quote!(.with_time(&mut self.time))), data_items(cx, serde, bounds, routines));
    let pushes = cx.plan.stacks.keys().map(|&parent| {
        let (id, stack, save) =
            (number(parent.0), stacks::stack(cx, routines, parent, Access::Shared), stacks::save(cx, routines, parent));
        quote!(#id if #stack.has_room() => { #save true })
    });
    let owe_done = owe_done_method(cx);
    let deferred = cx.plan.kept.first().map(|_| {
        let signature = serde.reader("read_deferred", &quote!(&mut self,), &quote!(()));
        quote!(#signature { #save::load_kept(&mut self.kept, #shape, from) })
    });
    let record = cx.model.machine.options.history.map(|_| quote!(self.recent.record(leaf);));
    quote! {
        #deserialize
        #head {
            type State = #leaf;
            const SHAPE: #private::Shape = #shape;
            const LEAVES: &'static [#leaf] = &#leaf::ALL;
            fn slots(&mut self) -> #save::Slots<'_, #leaf> {
                #save::Slots::new(&mut self.active, #last_child) #time
            }
            #data
            fn push_child(&mut self, parent: #USIZE) -> #BOOL {
                let machine = self;
                match parent { #(#pushes)* _ => false }
            }
            fn record(&mut self, leaf: #leaf) { #record }
            #owe_done
            #deferred
        }
    }
}

/// The items of `Load` that deal with data.
fn data_items(cx: &Context, serde: &Serde, bounds: &Bounds, routines: &mut Routines) -> TokenStream {
    let Serde { save, .. } = serde;
    let (mut reads, mut opens, mut types, mut empties) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for id in cx.tree.ids().filter(|&state| cx.plan.slots.stores(state)) {
        let (state, index, blanks) = (&cx.tree[id], number(id.0), blanks(cx, bounds, id));
        let (Blanks { variables, values, pattern, ty, empty }, store) =
            (&blanks, store(cx, serde, routines, id, &blanks));
        let texts = state.data.iter().map(|datum| spelling::text(&datum.name));
        let read = quote!(#save::load_fields::<#ty, _>(&[#(#texts),*], from)?);
        if state.is_leaf() {
            reads.push(quote!(#index => { let #pattern = #read; #store }));
        } else if state.data.is_empty() {
            opens.push(quote!((#index, #save::Opening::Anew) => { #store }));
        } else {
            let (place, node) = (number(types.len()), storage::active_node(cx, routines, id, Access::Mutable));
            let (fields, some) = (state.data.iter().map(data_field), SOME);
            let take = quote!(let #pattern = ::core::mem::replace(&mut kept.#place, #empty););
            reads.push(quote!(#index => kept.#place = #read,));
            opens.push(quote! {
                (#index, #save::Opening::Anew) => { #take #store }
                (#index, #save::Opening::Again) => {
                    #take
                    #(if let #some(value) = #variables { #node.#fields = #values; })*
                }
            });
            types.push(ty.clone());
            empties.push(empty.clone());
        }
    }
    let read_data = serde.reader("read_data", &quote!(&mut self, state: #USIZE, kept: &mut Self::Kept,), &quote!(()));
    let nothing = (!empties.is_empty()).then(|| quote!((#(#empties,)*)));
    let error = cx.names.fresh("Failure");
    quote! {
        type Kept = (#(#types,)*);
        fn nothing_kept() -> Self::Kept { #nothing }
        #read_data {
            let machine = self;
            match state { #(#reads)* _ => #save::load_fields::<(), _>(&[], from)? }
            #OK(())
        }
        fn open_parent<#error: #save::Error>(
            &mut self, state: #USIZE, kept: &mut Self::Kept, opening: #save::Opening,
        ) -> #RESULT<(), #error> {
            let machine = self;
            match (state, opening) { #(#opens)* _ => {} }
            #OK(())
        }
    }
}

fn blanks(cx: &Context, bounds: &Bounds, state: StateId) -> Blanks {
    let data = &cx.tree[state].data;
    let variables: Vec<Ident> = (0..data.len()).map(|index| format_ident!("datum_{index}")).gather();
    let types: Vec<TokenStream> =
        data.iter().map(|datum| bounds.loaded_type(&datum.ty)).map(|ty| quote!(#OPTION<#ty>)).gather();
    let pattern = nested(&variables);
    let values = data.iter().map(|datum| bounds.loaded(&datum.ty, quote!(value))).gather();
    Blanks { variables, values, pattern, ty: nested(&types), empty: nested(&vec![quote!(#NONE); data.len()]) }
}

/// Gives the state its node, with a default for each of `blanks` that the save has not filled.
fn store(
    cx: &Context,
    serde: &Serde,
    routines: &mut Routines,
    id: StateId,
    Blanks { variables, values, .. }: &Blanks,
) -> TokenStream {
    let (save, state, some) = (&serde.save, &cx.tree[id], SOME);
    let fallbacks = state.data.iter().enumerate().map(|(index, datum)| {
        let (owner, name) = (&state.name, spelling::text(&datum.name));
        fallback(cx, routines, id, index, datum).unwrap_or_else(|| quote!(return #ERR(#save::missing(#owner, #name))))
    });
    let fallbacks: Vec<TokenStream> = fallbacks.gather();
    let store =
        storage::store_node(cx, routines, id, &variables.iter().map(|variable| quote!(#variable)).gather::<Vec<_>>());
    quote!(#(let #variables = match #variables { #some(value) => #values, _ => #fallbacks };)* #store)
}

/// Loading has no parameters and cannot await, so only a default that needs neither can serve.
fn fallback(cx: &Context, routines: &mut Routines, state: StateId, index: usize, datum: &Datum) -> Option<TokenStream> {
    let default = datum.default.as_ref()?;
    let ((value, wanted), machine) = (values::default_in_place(cx, datum, cx.tree.parent(state))?, &cx.model.machine);
    let words = crate::rust::tokens::words(&value);
    let mut generics = cx.signatures.scopes.call.types();
    let needs_call = machine.parameters.iter().any(|parameter| wanted.has(&parameter.name))
        || generics.any(|generic| words.contains(&generic.to_string()));
    (!needs_call && !default.may_await() && default.self_span.is_none()).then(|| {
        routines.call(Role::Storage, &cx.states.routine_for(&format!("fallback_{index}_of"), state), &quote!(), |_| {
            Function::new(quote!(), value).returning(&datum.ty)
        })
    })
}

/// For `Load`.
fn owe_done_method(cx: &Context) -> Option<TokenStream> {
    let arms = cx.plan.done_turns.iter().map(|&state| {
        let (id, turn) = (number(state.0), number(cx.plan.done_turn(state)));
        quote!(#id => self.owed.add(#turn),)
    });
    cx.form.can_owe_done.then(|| quote!(fn owe_done(&mut self, state: #USIZE) { match state { #(#arms)* _ => {} } }))
}
