//! The ways around the table: `force`, `new_in` and `back`.

use proc_macro2::TokenStream;
use quote::quote;

use super::Emitter;
use super::names::{BOOL, ERR, ITERATOR, Names, OK, OPTION, RESULT, SOME};
use super::passes::Given;
use super::signatures::{Function, Role};
use super::storage::Access;
use crate::model::{ROOT, StateId};
use crate::plan::Route;

impl Emitter<'_> {
    /// Why `leaf` cannot be entered from `outermost` down without a row.
    fn refusal(&self, outermost: StateId, leaf: StateId, minds_stacks: bool) -> Option<TokenStream> {
        let (tree, private) = (self.tree, &self.private);
        self.plan.entered(outermost, &Route::to(leaf)).into_iter().find_map(|state| {
            let name = &tree[state].name;
            let needed = tree[state]
                .data
                .iter()
                .find(|datum| datum.default.is_none())
                .map(|datum| crate::spelling::text(&datum.name));
            let is_only_pushed = minds_stacks
                && self.plan.stacks.get(&tree.parent(state)).is_some_and(|stack| stack.only_pushed.contains(&state));
            needed
                .map(|data| quote!(#private::needs_data(#name, #data)))
                .or_else(|| is_only_pushed.then(|| quote!(#private::only_pushed(#name))))
        })
    }

    /// An expression for whether a running machine can jump to `state`.
    fn permission(&self, minds_stacks: bool) -> TokenStream {
        let arms = self.tree.leaves.iter().filter_map(|&leaf| {
            let ways = self.plan.forced_ways_in(leaf);
            self.refusal(ways[0], leaf, minds_stacks)?;
            let verdicts: Vec<TokenStream> = ways
                .iter()
                .map(|&way| {
                    self.refusal(way, leaf, minds_stacks).map_or(quote!(#OK(())), |refusal| quote!(#ERR(#refusal)))
                })
                .collect();
            let (pattern, last, are_active) =
                (self.leaf(leaf), verdicts.last(), ways[..ways.len() - 1].iter().map(|&way| self.is_active(way)));
            Some(quote!(#pattern => #(if !#are_active { #verdicts } else)* { #last },))
        });
        quote!(match state { #(#arms)* _ => #OK(()) })
    }

    /// Goes to the leaf `state` as a `*` row would.
    fn jump(&self, is_recorded: bool) -> TokenStream {
        let call = self.call(Role::Expression, "jump", &quote!(state, #is_recorded,), || {
            let (state, new_queue, settle) = (&self.names.state, &self.signatures.new_queue, self.settle());
            let record = Some(self.record_state()).filter(|record| !record.is_empty());
            let record = record.map(|record| quote!(if is_recorded { #record })).unwrap_or_default();
            let arms = self.tree.leaves.iter().map(|&leaf| {
                let ways = self.plan.forced_ways_in(leaf).into_iter();
                let courses: Vec<_> = ways.map(|way| self.go(way, &Route::to(leaf), &Given::new(), &record)).collect();
                let (pattern, steps) = (self.leaf(leaf), self.follow(&courses, &quote!()));
                quote!(#pattern => { #steps })
            });
            let (first_sight, report) = (self.report_first_sight(), self.report_jump());
            let catch_up = self.catch_up().into_iter();
            let body = quote!(#first_sight #new_queue match state { #(#arms)* } #report #settle #(let _ = #catch_up;)*);
            Function::new(quote!(state: #state, is_recorded: #BOOL,), body)
        });
        quote!(#call;)
    }

    pub(super) fn force_methods(&self) -> Option<TokenStream> {
        self.model.machine.options.force.then_some(())?;
        let (Names { core, state, .. }, signatures) = (self.names, &self.signatures);
        let new_in = signatures.method("new_in", &quote!(state: #state,), &quote!(#RESULT<Self, #core::Refused>));
        let force =
            signatures.method("force", &quote!(&mut self, state: #state,), &quote!(#RESULT<(), #core::Refused>));
        let arms = self.tree.leaves.iter().map(|&leaf| {
            let (pattern, top) = (self.leaf(leaf), self.tree.child_towards(ROOT, leaf).unwrap_or(leaf));
            let steps = self.refusal(top, leaf, true).map_or_else(
                || self.arrive(top, &Route::to(leaf), &Given::new(), &quote!()),
                |refusal| quote!(return #ERR(#refusal);),
            );
            quote!(#pattern => { #steps })
        });
        let started = self.started_by(&quote!(match state { #(#arms)* }));
        let (mutable, permission, jump) = (self.open_core(Access::Mutable), self.permission(true), self.jump(true));
        Some(quote! {
            /// Starts in `state` instead of the initial one.
            ///
            /// # Errors
            /// If data on the way has no default, or only `push` leads there.
            #[allow(unreachable_code)]
            #new_in { #OK(#started) }

            /// Goes to `state` as a `*` row would, whether or not the table has one.
            ///
            /// # Errors
            /// If data on the way has no default, or only `push` leads there. Nothing has changed then.
            #force {
                #mutable
                let permission: #RESULT<(), #core::Refused> = #permission;
                if permission.is_ok() { #jump }
                permission
            }
        })
    }

    pub(super) fn history_methods(&self) -> Option<TokenStream> {
        self.model.machine.options.history?;
        let Names { core, state, .. } = self.names;
        let captures = self.captures(true);
        let back = self.signatures.method("back", &quote!(&mut self,), &quote!(#BOOL));
        let ([shared, mutable], permission, jump) = (
            [Access::Shared, Access::Mutable].map(|access| self.open_core(access)),
            self.permission(false),
            self.jump(false),
        );
        Some(quote! {
            /// What [`state`](Self::state) was before it last changed.
            #[must_use]
            pub fn previous(&self) -> #OPTION<#state> { #shared machine.recent.newest().copied() }

            /// The earlier values of [`state`](Self::state), newest first.
            pub fn history(&self) -> impl #ITERATOR<Item = #state> + ::core::clone::Clone + #captures {
                #shared
                #ITERATOR::copied(machine.recent.iter())
            }

            /// Takes the newest state off the history and enters it afresh. Returns `false`, with nothing
            /// changed, if the history is empty or data on the way has no default.
            #back {
                #mutable
                let #SOME(&state) = machine.recent.newest() else { return false };
                let permission: #RESULT<(), #core::Refused> = #permission;
                if permission.is_ok() {
                    machine.recent.pop();
                    #jump
                }
                permission.is_ok()
            }
        })
    }
}
