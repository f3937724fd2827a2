//! Where the user's variables are found: parameters, and data in its nodes.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use crate::emit::common::context::Context;
use crate::emit::common::copies::handed_on;
use crate::emit::common::names::passed_on;
use crate::emit::common::nodes::data_field;
use crate::emit::common::pieces::{Access, number};
use crate::model::StateId;
use crate::ordered::{Map, Set};
use crate::spelling;
use crate::syntax::{Datum, Parameter};

/// By default, data is reached from `machine`. A `match` target that borrows binds its nodes once, beforehand,
/// so that all other code in it borrows only the fields that it uses.
#[derive(Clone, Default)]
pub struct Places {
    pub has_bound_nodes: bool,
    /// The states whose node is an `Unpacked`.
    pub unpacked: Set<StateId>,
    /// The `&mut` variables that the scrutinee only looks into, by name, each with its state if it is a datum. Other
    /// code borrows through these, so that both can read at once.
    pub shared: Map<String, (Ident, Option<StateId>)>,
}

impl Places {
    /// Binds the nodes down to `inner`, unless they are bound.
    pub fn descend(&self, cx: &Context, inner: Option<StateId>, access: Access) -> Option<TokenStream> {
        inner.filter(|_| !self.has_bound_nodes).map(|inner| cx.nodes.descend(inner, &access.borrow()))
    }

    /// The `Part` that holds a field of an unpacked node.
    pub fn part(&self, cx: &Context, state: StateId, field: &Ident) -> Option<TokenStream> {
        self.unpacked.contains(&state).then_some(())?;
        let (node, index) = (cx.nodes.node(state), number(cx.nodes.fields(state).iter().position(|it| it == field)?));
        Some(quote!(#node.parts.#index))
    }

    /// A field of a bound node, as a place.
    pub fn field(&self, cx: &Context, state: StateId, field: &Ident) -> TokenStream {
        let node = cx.nodes.node(state);
        self.part(cx, state, field).map_or(quote!(#node.#field), |part| quote!((*#part)))
    }

    /// The field that holds the node of `state`, in its parent's bound node.
    pub fn slot(&self, cx: &Context, state: StateId) -> TokenStream {
        self.field(cx, cx.tree.parent(state), &cx.nodes.slot_field(state))
    }

    /// The scrutinee's variable for `variable`, if that is shared.
    pub fn shared(&self, variable: Variable) -> Option<&Ident> {
        let (name, owner) = self.shared.get(&spelling::text(variable.name()))?;
        (*owner == variable.owner()).then_some(name)
    }

    /// What `variable` is to the user's code.
    pub fn value(&self, cx: &Context, variable: Variable, access: Access) -> TokenStream {
        let place = match (self.shared(variable), variable) {
            (Some(shared), _) => quote!(*#shared),
            (_, Variable::Datum(owner, datum)) => self.field(cx, owner, &data_field(datum)),
            (_, Variable::Parameter(parameter)) if parameter.ty.is_mutable_reference() => {
                let passed = passed_on(&parameter.name);
                quote!(*#passed)
            }
            (_, Variable::Parameter(parameter)) => return handed_on(parameter, cx.names),
        };
        let borrow = access.borrow();
        quote!(#borrow #place)
    }
}

/// Binds the node of `state`, which is in `slot`.
pub fn bind_node(cx: &Context, state: StateId, slot: &TokenStream) -> TokenStream {
    let (private, pattern) = (&cx.names.private, cx.nodes.filled_slot(state, &cx.nodes.node(state)));
    quote!(let #pattern = &mut #slot else { #private::impossible() };)
}

#[derive(Clone, Copy)]
pub enum Variable<'a> {
    Parameter(&'a Parameter),
    Datum(StateId, &'a Datum),
}

impl<'a> Variable<'a> {
    pub fn name(self) -> &'a Ident {
        match self {
            Self::Parameter(parameter) => &parameter.name,
            Self::Datum(_, datum) => &datum.name,
        }
    }

    pub fn owner(self) -> Option<StateId> {
        if let Self::Datum(owner, _) = self { Some(owner) } else { None }
    }

    /// Whether the user's code sees it through a `&mut`.
    pub fn is_exclusive(self) -> bool {
        !matches!(self, Self::Parameter(parameter) if !parameter.ty.is_mutable_reference())
    }
}
