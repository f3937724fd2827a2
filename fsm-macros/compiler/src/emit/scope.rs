//! What the user's code can see: parameters and data, each bound only where it is mentioned.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::Emitter;
use super::signatures::passed_on;
use super::storage::{Access, data_field};
use crate::model::StateId;
use crate::ordered::{Map, Set};
use crate::spelling;
use crate::syntax::{Code, Pattern};

/// The variables that some code mentions.
pub struct Wanted(Set<String>);

impl Wanted {
    /// Leaves out what the patterns in `shadowing` bind.
    pub fn new<'c>(code: impl IntoIterator<Item = &'c Code>, shadowing: &[&Pattern]) -> Self {
        let mentions = code.into_iter().flat_map(|code| &code.mentions);
        Self(mentions.filter(|name| !shadowing.iter().any(|pattern| pattern.binds(name))).cloned().collect())
    }

    pub fn and(mut self, other: &Self) -> Self {
        self.0.extend(other.0.iter().cloned());
        self
    }

    pub fn has(&self, name: &Ident) -> bool {
        self.0.contains(&spelling::text(name))
    }
}

/// Where the variables are declared that hold the data which a row takes, and so when that is dropped.
pub enum Taken {
    InPlace,
    /// Before a `match`. Each has its place in the order of declaration, which is the reverse of that of the drops.
    Outside(Map<(bool, StateId, usize), Ident>),
}

impl Taken {
    /// Each name once. Arms find a name in the same state, since they have one source.
    pub fn variables(&self) -> impl Iterator<Item = &Ident> {
        let declared = if let Self::Outside(declared) = self { Some(declared) } else { None };
        declared.into_iter().flat_map(Map::values)
    }
}

/// A mention is only a guess, so a variable that we bind may turn out to be unused.
pub fn bind(name: &Ident, value: &TokenStream) -> TokenStream {
    quote!(#[allow(unused_variables)] let #name = #value;)
}

impl Emitter<'_> {
    pub(super) fn bind_parameters(&self, wanted: &Wanted, access: Access) -> TokenStream {
        let parameters = self.model.machine.parameters.iter().filter(|parameter| wanted.has(&parameter.name));
        let bindings = parameters.map(|parameter| {
            let (passed, borrow) = (passed_on(&parameter.name), access.borrow());
            bind(
                &parameter.name,
                &if parameter.ty.is_mutable_reference() {
                    quote!(#borrow *#passed)
                } else {
                    super::copies::handed_on(parameter, self.names)
                },
            )
        });
        bindings.collect()
    }

    /// `source` and its ancestors, outermost first, where they have data that is wanted.
    pub(super) fn owners(&self, wanted: &Wanted, source: StateId) -> Vec<StateId> {
        let mut owners: Vec<StateId> = self
            .tree
            .lineage(source)
            .filter(|&state| self.tree[state].data.iter().any(|datum| wanted.has(&datum.name)))
            .collect();
        owners.reverse();
        owners
    }

    pub(super) fn bind_data(&self, wanted: &Wanted, owners: &[StateId], access: Access) -> TokenStream {
        let borrow = access.borrow();
        let mut bindings = owners.last().map(|&innermost| self.descend(innermost, &borrow)).unwrap_or_default();
        for &owner in owners {
            let node = self.node(owner);
            for datum in self.tree[owner].data.iter().filter(|datum| wanted.has(&datum.name)) {
                let field = data_field(datum);
                bindings.extend(bind(&datum.name, &quote!(#borrow #node.#field)));
            }
        }
        bindings
    }

    /// Takes `left` out of the machine, and binds the data of `owners`, which lie within it, by value.
    pub(super) fn take_data(
        &self,
        wanted: &Wanted,
        owners: &[StateId],
        left: StateId,
        taken: &mut Taken,
    ) -> TokenStream {
        let (Some(&innermost), private) = (owners.last(), &self.private) else { return TokenStream::new() };
        let (parent, field, vacant) =
            (self.active_node(self.tree.parent(left), Access::Mutable), self.slot_field(left), self.vacant_slot(left));
        let mut slot = if self.tree.is_region(left) {
            quote!(#parent.#field.take())
        } else {
            quote!(::core::mem::replace(&mut #parent.#field, #vacant))
        };
        let mut declare = |place, name: &Ident, value: TokenStream| match taken {
            Taken::InPlace => quote!(#[allow(unused_variables, unused_mut)] let mut #name = #value;),
            Taken::Outside(declared) => {
                declared.insert(place, name.clone());
                quote!(#[allow(unused_assignments)] { #name = #value; })
            }
        };
        let (mut nodes, mut data) = (TokenStream::new(), TokenStream::new());
        let path = self.tree.path(self.tree.parent(left), innermost);
        for (depth, &state) in path.iter().enumerate() {
            let (node, pattern) = (
                format_ident!("left_{}", spelling::snake_case(&self.tree[state].name)),
                self.filled_slot(state, &quote!(node)),
            );
            let value = quote!(match #slot { #pattern => node, _ => #private::impossible() });
            nodes.extend(declare((false, state, 0), &node, value));
            let next_field = path.get(depth + 1).map(|&child| self.slot_field(child));
            slot = quote!(#node.#next_field);
            let own = self.tree[state].data.iter().enumerate().filter(|_| owners.contains(&state));
            for (index, datum) in own.filter(|(_, datum)| wanted.has(&datum.name)) {
                let field = data_field(datum);
                data.extend(declare((true, state, index), &datum.name, quote!(#node.#field)));
            }
        }
        quote!(#nodes #data)
    }

    /// Binds all that `code` mentions, borrowing the data of `source` and its ancestors.
    pub(super) fn bind_all(&self, wanted: &Wanted, source: StateId, access: Access) -> TokenStream {
        let (parameters, data) =
            (self.bind_parameters(wanted, access), self.bind_data(wanted, &self.owners(wanted, source), access));
        quote!(#parameters #data)
    }
}
