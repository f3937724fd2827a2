//! Generated code that names states, or asks which are active.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::names::{self, Names};
use super::pieces::{number, range};
use crate::analyse::Layout;
use crate::lower::{Done, can_be_done};
use crate::model::{ROOT, StateId, Tree};

#[derive(Clone, Copy)]
pub struct States<'a> {
    pub tree: &'a Tree,
    pub lanes: &'a Layout,
    pub names: &'a Names,
}

impl States<'_> {
    pub fn active_type(&self) -> TokenStream {
        let (private, state, rest) = (&self.names.private, &self.names.state, number(self.lanes.total() - 1));
        quote!(#private::Active<#state, #rest>)
    }

    /// Makes the leaves of `set`, which has no alternatives, the active ones in the lanes of `place`.
    pub fn set_leaves(&self, place: StateId, set: &[StateId]) -> TokenStream {
        let lanes = self.lanes.of(place);
        let (positions, leaves): (Vec<_>, Vec<_>) = set
            .iter()
            .filter(|&&state| self.tree[state].is_leaf())
            .map(|&leaf| (self.lane(leaf), self.leaf(leaf)))
            .unzip();
        if lanes == (0..1) {
            return quote!(#(machine.active.first = #leaves;)*);
        }
        let lanes = range(lanes);
        quote!(machine.active.set(#lanes, [#((#positions, #leaves)),*]);)
    }

    /// The name of a routine for one state, such as `enter_state_idle`.
    pub fn routine_for(&self, verb: &str, state: StateId) -> String {
        if state == ROOT {
            verb.to_owned()
        } else {
            format!("{verb}_{}", crate::spelling::snake_case(&self.tree[state].name))
        }
    }

    /// A state's name as a variant or a type. Only its declaration carries the user's span.
    pub fn variant(&self, state: StateId) -> Ident {
        names::respanned(&self.tree[state].ident)
    }

    pub fn leaf(&self, leaf: StateId) -> TokenStream {
        let (state, variant) = (&self.names.state, self.variant(leaf));
        quote!(#state::#variant)
    }

    /// A pattern for the leaves under `state`.
    pub fn leaves(&self, state: StateId) -> TokenStream {
        let leaves = self.tree.leaves_of(state).iter().map(|&leaf| self.leaf(leaf));
        quote!(#(#leaves)|*)
    }

    /// `first, last`: the ends of the range of leaves under `state`.
    pub fn leaf_bounds(&self, state: StateId) -> TokenStream {
        let leaves = self.tree.leaves_of(state);
        let (first, last) = (self.leaf(leaves[0]), self.leaf(leaves[leaves.len() - 1]));
        quote!(#first, #last)
    }

    pub fn lane(&self, state: StateId) -> Literal {
        number(self.lanes.of(state).start)
    }

    /// The first active leaf under `state`, which is active.
    pub fn active_leaf(&self, state: StateId) -> TokenStream {
        match self.lanes.of(state).start {
            0 => quote!(machine.active.first),
            _ => {
                let lane = self.lane(state);
                quote!(machine.active.leaf(#lane))
            }
        }
    }

    /// Whether `state` is among the leaves that `active` holds.
    pub fn is_among(&self, active: &TokenStream, state: StateId) -> TokenStream {
        let lane = self.lane(state);
        if let [only] = self.tree.leaves_of(state) {
            let leaf = self.leaf(*only);
            quote!(#active.is(#lane, #leaf))
        } else {
            let bounds = self.leaf_bounds(state);
            quote!(#active.is_between(#lane, #bounds))
        }
    }

    pub fn is_active(&self, state: StateId) -> TokenStream {
        self.is_among(&quote!(machine.active), state)
    }

    /// For the root, this is whether the machine has finished.
    pub fn is_done(&self, state: StateId) -> TokenStream {
        self.holds(&Done::of(self.tree, state))
    }

    fn holds(&self, done: &Done) -> TokenStream {
        match done {
            Done::All(regions) => {
                let regions = regions.iter().map(|region| self.holds(region));
                quote!(#(#regions)&&*)
            }
            Done::Any(finals) if finals.is_empty() => quote!(false),
            Done::Any(finals) if finals.len() == 1 => self.is_active(finals[0]),
            Done::Any(finals) => {
                let finals = finals.iter().map(|&state| self.is_active(state));
                quote!((#(#finals)||*))
            }
        }
    }

    pub fn if_finished(&self, then: &TokenStream) -> Option<TokenStream> {
        let is_finished = self.is_done(ROOT);
        can_be_done(self.tree, ROOT, &|_| true).then(|| quote!(if #is_finished { #then }))
    }
}
