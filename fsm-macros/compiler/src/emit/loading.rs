//! `Deserialize` for the machine: what the loader in `fsm-core` needs to build one.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::names::{BOOL, ERR, NONE, OK, OPTION, RESULT, SOME, USIZE};
use super::number;
use super::saves::{Saves, nested};
use super::scope::Wanted;
use super::signatures::{Function, Role};
use super::storage::{Access, data_field};
use super::user_code::typed;
use crate::model::StateId;
use crate::spelling;
use crate::syntax::Datum;

/// A state's data while it is being loaded: an `Option` of each datum.
struct Blanks {
    variables: Vec<Ident>,
    /// The list of those, and its type.
    pattern: TokenStream,
    ty: TokenStream,
    empty: TokenStream,
}

impl Saves<'_> {
    pub(super) fn loading(&self) -> TokenStream {
        let Self { emitter, save, de, .. } = self;
        let (private, signatures, slots, leaf) =
            (&emitter.private, &emitter.signatures, &emitter.plan.slots, &emitter.names.state);
        let (inner, shape, scope) =
            (&signatures.inner, emitter.shape(), self.bounded(&quote!(), &quote!(#save::Deserialize<#de>)));
        let [states, timers] = [emitter.tree.states.len(), emitter.plan.timers.len()].map(number);
        let (blank, restless) = (emitter.blank_core(), emitter.owe_restless());
        let body = quote! {
            let mut core = #blank;
            let machine = &mut core;
            #save::load::<#states, #timers, #inner, _>(machine, from)?;
            #restless
            #OK(Self { __core: core })
        };
        let deserialize = self.deserialize(&scope, &signatures.machine, &body);
        let head = scope.with_lifetime(Some(de)).impl_of(&quote!(#save::Load<#de> for #inner));
        let last_child = if slots.remembering.is_empty() { quote!(&mut []) } else { quote!(&mut self.last_child) };
        let (time, data) = (slots.keeps_time.then(|| quote!(.with_time(&mut self.time))), self.data_items());
        let pushes = emitter.plan.stacks.keys().map(|&parent| {
            let (id, stack, save) = (number(parent.0), emitter.stack(parent, Access::Shared), emitter.save(parent));
            quote!(#id if #stack.has_room() => { #save true })
        });
        let owe_done = emitter.owe_done_method();
        let record = emitter.model.machine.options.history.map(|_| quote!(self.recent.record(leaf);));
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
            }
        }
    }

    /// The items of `Load` that deal with data.
    fn data_items(&self) -> TokenStream {
        let Self { emitter, save, .. } = self;
        let (mut reads, mut opens, mut types, mut empties) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for id in emitter.tree.ids().filter(|&state| emitter.plan.slots.stores(state)) {
            let (state, index, blanks) = (&emitter.tree[id], number(id.0), self.blanks(id));
            let (Blanks { variables, pattern, ty, empty }, store) = (&blanks, self.store(id, &blanks));
            let texts = state.data.iter().map(|datum| spelling::text(&datum.name));
            let read = quote!(#save::load_fields::<#ty, _>(&[#(#texts),*], from)?);
            if state.is_leaf() {
                reads.push(quote!(#index => { let #pattern = #read; #store }));
            } else if state.data.is_empty() {
                opens.push(quote!((#index, #save::Opening::Anew) => { #store }));
            } else {
                let (place, node) = (number(types.len()), emitter.active_node(id, Access::Mutable));
                let (fields, some) = (state.data.iter().map(data_field), SOME);
                let take = quote!(let #pattern = ::core::mem::replace(&mut kept.#place, #empty););
                reads.push(quote!(#index => kept.#place = #read,));
                opens.push(quote! {
                    (#index, #save::Opening::Anew) => { #take #store }
                    (#index, #save::Opening::Again) => {
                        #take
                        #(if let #some(value) = #variables { #node.#fields = value; })*
                    }
                });
                types.push(ty.clone());
                empties.push(empty.clone());
            }
        }
        let read_data =
            self.reader("read_data", &quote!(&mut self, state: #USIZE, kept: &mut Self::Kept,), &quote!(()));
        let nothing = (!empties.is_empty()).then(|| quote!((#(#empties,)*)));
        let error = emitter.names.fresh("Failure");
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

    fn blanks(&self, state: StateId) -> Blanks {
        let data = &self.emitter.tree[state].data;
        let variables: Vec<Ident> = (0..data.len()).map(|index| format_ident!("datum_{index}")).collect();
        let types: Vec<TokenStream> = data.iter().map(|datum| &datum.ty).map(|ty| quote!(#OPTION<#ty>)).collect();
        let pattern = nested(&variables);
        Blanks { variables, pattern, ty: nested(&types), empty: nested(&vec![quote!(#NONE); data.len()]) }
    }

    /// Gives the state its node, with a default for each of `blanks` that the save has not filled.
    fn store(&self, id: StateId, Blanks { variables, .. }: &Blanks) -> TokenStream {
        let (save, state, some) = (&self.save, &self.emitter.tree[id], SOME);
        let fallbacks = state.data.iter().enumerate().map(|(index, datum)| {
            let (owner, name) = (&state.name, spelling::text(&datum.name));
            self.default(id, index, datum).unwrap_or_else(|| quote!(return #ERR(#save::missing(#owner, #name))))
        });
        let store =
            self.emitter.store_node(id, &variables.iter().map(|variable| quote!(#variable)).collect::<Vec<_>>());
        quote!(#(let #variables = match #variables { #some(value) => value, _ => #fallbacks };)* #store)
    }

    /// Loading has no parameters and cannot await, so only a default that needs neither can serve.
    fn default(&self, state: StateId, index: usize, datum: &Datum) -> Option<TokenStream> {
        let (emitter, default) = (self.emitter, datum.default.as_ref()?);
        let (wanted, machine) = (Wanted::new([default], &[]), &emitter.model.machine);
        let words = crate::syntax::tokens::words(&quote!(#default));
        let mut generics = emitter.signatures.scopes.call.types();
        let needs_call = machine.parameters.iter().any(|parameter| wanted.has(&parameter.name))
            || generics.any(|generic| words.contains(&generic.to_string()));
        (!needs_call && default.awaits.is_none() && default.self_span.is_none()).then(|| {
            emitter.call(Role::Storage, &emitter.routine_for(&format!("fallback_{index}_of"), state), &quote!(), || {
                let scope = emitter.bind_all(&wanted, emitter.tree.parent(state), Access::Mutable);
                let value = typed(default, &datum.ty);
                Function::new(quote!(), quote!(#scope #value)).returning(&datum.ty)
            })
        })
    }
}
