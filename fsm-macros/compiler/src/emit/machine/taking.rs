//! Moves the data of a state that is being left out of the machine, for the row to own.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::places::{Places, Variable};
use super::storage;
use crate::emit::common::context::Context;
use crate::emit::common::nodes::data_field;
use crate::emit::common::pieces::Access;
use crate::emit::common::routines::Routines;
use crate::lean::Lean;
use crate::model::StateId;
use crate::ordered::Map;
use crate::spelling;

/// Where the variables are declared that hold the data which a row takes, and so when that is dropped.
pub enum Taken {
    InPlace,
    /// Before a `match`, in the order of the keys, and so dropped in reverse. A key is: whether it is a datum and not a
    /// node, its state, and its index.
    Outside(Map<(bool, StateId, usize), Ident>),
}

impl Taken {
    /// Each name once. Arms find a name in the same state, since they have one source.
    pub fn variables(&self) -> impl Iterator<Item = &Ident> {
        let declared = if let Self::Outside(declared) = self { Some(declared) } else { None };
        declared.into_iter().concat_map(Map::values)
    }

    fn declare(&mut self, place: (bool, StateId, usize), name: &Ident, value: &TokenStream) -> TokenStream {
        match self {
            Self::InPlace => quote!(#[allow(unused_variables, unused_mut)] let mut #name = #value;),
            Self::Outside(declared) => {
                declared.insert(place, name.clone());
                quote!(#[allow(unused_assignments)] { #name = #value; })
            }
        }
    }

    /// Takes the nodes from `left` down to `innermost` out of the machine, unless they are unpacked.
    pub fn nodes(
        &mut self,
        cx: &Context,
        routines: &mut Routines,
        places: &Places,
        left: StateId,
        innermost: StateId,
    ) -> TokenStream {
        if places.unpacked.contains(&left) {
            return TokenStream::new();
        }
        let (tree, private, field, vacant) =
            (cx.tree, &cx.names.private, cx.nodes.slot_field(left), cx.nodes.vacant_slot(left));
        let place = if places.has_bound_nodes {
            places.field(cx, tree.parent(left), &field)
        } else {
            let parent = storage::active_node(cx, routines, tree.parent(left), Access::Mutable);
            quote!(#parent.#field)
        };
        let mut slot = if tree.is_region(left) {
            quote!(#place.take())
        } else {
            quote!(::core::mem::replace(&mut #place, #vacant))
        };
        let mut steps = TokenStream::new();
        for state in tree.path(tree.parent(left), innermost) {
            if state != left {
                let (parent, field) = (left_node(cx, tree.parent(state)), cx.nodes.slot_field(state));
                slot = quote!(#parent.#field);
            }
            let pattern = cx.nodes.filled_slot(state, &quote!(node));
            let node = quote!(match #slot { #pattern => node, _ => #private::impossible() });
            steps.extend(self.declare((false, state, 0), &left_node(cx, state), &node));
        }
        steps
    }

    /// Binds `data`, whose nodes have been taken or unpacked, by value.
    pub fn data(&mut self, cx: &Context, places: &Places, data: &[Variable]) -> TokenStream {
        let (private, mut steps) = (&cx.names.private, TokenStream::new());
        for variable in data {
            let &Variable::Datum(owner, datum) = variable else { continue };
            let (node, field) = (left_node(cx, owner), data_field(datum));
            let value = places
                .part(cx, owner, &field)
                .map_or(quote!(#node.#field), |it| quote!(#private::Part::take(&mut #it)));
            let index = cx.tree[owner].data.iter().position(|other| other.name == datum.name).unwrap_or(0);
            steps.extend(self.declare((true, owner, index), &datum.name, &value));
        }
        steps
    }
}

fn left_node(cx: &Context, state: StateId) -> Ident {
    format_ident!("left_{}", spelling::snake_case(&cx.tree[state].name))
}
