//! What the user's code can see: parameters and data, each bound only where it is mentioned.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{format_ident, quote};

use super::storage;
use crate::emit::common::context::Context;
use crate::emit::common::copies::handed_on;
use crate::emit::common::names::passed_on;
use crate::emit::common::nodes::data_field;
use crate::emit::common::pieces::Access;
use crate::emit::common::routines::Routines;
use crate::model::StateId;
use crate::ordered::{Map, Set};
use crate::spelling;
use crate::syntax::{Code, Pattern, format_arguments, tokens};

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

pub fn bind_parameters(cx: &Context, wanted: &Wanted, access: Access) -> TokenStream {
    let parameters = cx.model.machine.parameters.iter().filter(|parameter| wanted.has(&parameter.name));
    let bindings = parameters.map(|parameter| {
        let (passed, borrow) = (passed_on(&parameter.name), access.borrow());
        bind(
            &parameter.name,
            &if parameter.ty.is_mutable_reference() {
                quote!(#borrow *#passed)
            } else {
                handed_on(parameter, cx.names)
            },
        )
    });
    bindings.collect()
}

/// `source` and its ancestors, outermost first, where they have data that is wanted.
pub fn owners(cx: &Context, wanted: &Wanted, source: StateId) -> Vec<StateId> {
    let mut owners: Vec<StateId> = cx
        .tree
        .lineage(source)
        .filter(|&state| cx.tree[state].data.iter().any(|datum| wanted.has(&datum.name)))
        .collect();
    owners.reverse();
    owners
}

pub fn bind_data(cx: &Context, wanted: &Wanted, owners: &[StateId], access: Access) -> TokenStream {
    let borrow = access.borrow();
    let mut bindings = owners.last().map(|&innermost| cx.nodes.descend(innermost, &borrow)).unwrap_or_default();
    for &owner in owners {
        let node = cx.nodes.node(owner);
        for datum in cx.tree[owner].data.iter().filter(|datum| wanted.has(&datum.name)) {
            let field = data_field(datum);
            bindings.extend(bind(&datum.name, &quote!(#borrow #node.#field)));
        }
    }
    bindings
}

/// Takes `left` out of the machine, and binds the data of `owners`, which lie within it, by value.
pub fn take_data(
    cx: &Context,
    routines: &mut Routines,
    wanted: &Wanted,
    owners: &[StateId],
    left: StateId,
    taken: &mut Taken,
) -> TokenStream {
    let (Some(&innermost), private) = (owners.last(), &cx.names.private) else { return TokenStream::new() };
    let (parent, field, vacant) = (
        storage::active_node(cx, routines, cx.tree.parent(left), Access::Mutable),
        cx.nodes.slot_field(left),
        cx.nodes.vacant_slot(left),
    );
    let mut slot = if cx.tree.is_region(left) {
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
    let path = cx.tree.path(cx.tree.parent(left), innermost);
    for (depth, &state) in path.iter().enumerate() {
        let (node, pattern) = (
            format_ident!("left_{}", spelling::snake_case(&cx.tree[state].name)),
            cx.nodes.filled_slot(state, &quote!(node)),
        );
        let value = quote!(match #slot { #pattern => node, _ => #private::impossible() });
        nodes.extend(declare((false, state, 0), &node, value));
        let next_field = path.get(depth + 1).map(|&child| cx.nodes.slot_field(child));
        slot = quote!(#node.#next_field);
        let own = cx.tree[state].data.iter().enumerate().filter(|_| owners.contains(&state));
        for (index, datum) in own.filter(|(_, datum)| wanted.has(&datum.name)) {
            let field = data_field(datum);
            data.extend(declare((true, state, index), &datum.name, quote!(#node.#field)));
        }
    }
    quote!(#nodes #data)
}

/// Binds all that `code` mentions, borrowing the data of `source` and its ancestors.
pub fn bind_all(cx: &Context, wanted: &Wanted, source: StateId, access: Access) -> TokenStream {
    let (parameters, data) =
        (bind_parameters(cx, wanted, access), bind_data(cx, wanted, &owners(cx, wanted, source), access));
    quote!(#parameters #data)
}

pub fn with_hygiene(stream: TokenStream, names: &Map<String, Span>) -> TokenStream {
    if names.is_empty() {
        return stream;
    }
    let tokens = stream.into_iter().map(|mut token| {
        let hygiene = match &token {
            TokenTree::Group(group) => return tokens::with_stream(group, with_hygiene(group.stream(), names)),
            TokenTree::Ident(ident) => names.get(&spelling::text(ident)),
            TokenTree::Literal(literal) => {
                format_arguments(&literal.to_string()).iter().find_map(|name| names.get(name))
            }
            TokenTree::Punct(_) => None,
        };
        hygiene.into_iter().for_each(|&hygiene| token.set_span(token.span().resolved_at(hygiene)));
        token
    });
    tokens.collect()
}
