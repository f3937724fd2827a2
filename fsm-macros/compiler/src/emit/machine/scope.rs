//! What the user's code can see: parameters and data, each bound only where it is mentioned.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use super::places::{Places, Variable};
use crate::emit::common::context::Context;
use crate::emit::common::pieces::Access;
use crate::lean::{Collection, Lean};
use crate::model::{ROOT, StateId};
use crate::ordered::{Map, Set};
use crate::rust::{Code, Pattern};
use crate::spelling;

/// The variables that some code mentions.
#[derive(Clone, Default)]
pub struct Wanted(Set<String>);

impl Collection<String> for Wanted {
    fn put(&mut self, name: String) {
        self.0.insert(name);
    }
}

impl Wanted {
    /// Leaves out what the patterns in `shadowing` bind.
    pub fn new<'c>(code: impl IntoIterator<Item = &'c Code>, shadowing: &[&Pattern]) -> Self {
        let mentions = code.into_iter().concat_map(|code| &code.mentions);
        Self(mentions.filter(|name| !shadowing.iter().any(|pattern| pattern.may_bind(name))).cloned().gather())
    }

    pub fn and(mut self, other: &Self) -> Self {
        self.0.extend(other.0.iter().cloned());
        self
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.0.iter()
    }

    pub fn has(&self, name: &Ident) -> bool {
        self.0.contains(&spelling::text(name))
    }
}

/// A mention is only a guess, so a variable that we bind may turn out to be unused.
pub fn bind(name: &Ident, value: &TokenStream) -> TokenStream {
    quote!(#[allow(unused_variables)] let #name = #value;)
}

/// The parameters, and then the data of `source` and its ancestors, outermost first.
pub fn visible<'a>(cx: &Context<'a>, source: StateId) -> Vec<Variable<'a>> {
    let mut variables: Vec<Variable> = cx.model.machine.parameters.iter().map(Variable::Parameter).gather();
    for owner in cx.tree.path(ROOT, source) {
        variables.extend(cx.tree[owner].data.iter().map(|datum| Variable::Datum(owner, datum)));
    }
    variables
}

/// Those that are [`visible`] and `wanted`.
pub fn variables<'a>(cx: &Context<'a>, wanted: &Wanted, source: StateId) -> Vec<Variable<'a>> {
    let mut variables = visible(cx, source);
    variables.retain(|variable| wanted.has(variable.name()));
    variables
}

/// The states that hold some of `variables`, outermost first.
pub fn owners(variables: &[Variable]) -> Vec<StateId> {
    let mut owners: Vec<StateId> = variables.iter().filter_map(|variable| variable.owner()).gather();
    owners.dedup();
    owners
}

/// Binds `variables`, borrowing the data. Those that `places` shares are there already.
pub fn bind_variables(cx: &Context, places: &Places, variables: &[Variable], access: Access) -> TokenStream {
    let mut bindings = places.descend(cx, owners(variables).pop(), access).unwrap_or_default();
    for &variable in variables.iter().filter(|&&variable| places.shared(variable).is_none()) {
        bindings.extend(bind(variable.name(), &places.value(cx, variable, access)));
    }
    bindings
}

pub fn bind_all(cx: &Context, wanted: &Wanted, source: StateId, access: Access) -> TokenStream {
    bind_variables(cx, &Places::default(), &variables(cx, wanted, source), access)
}

/// The hygiene that makes code find those of `variables` that `places` shares.
pub fn shared_hygiene(places: &Places, variables: &[Variable]) -> Map<String, Span> {
    let shared = variables.iter().filter_map(|&variable| places.shared(variable));
    shared.map(|name| (spelling::text(name), name.span())).gather()
}

/// `name` as code with this `hygiene` refers to it.
pub fn resolved(name: &Ident, hygiene: &Map<String, Span>) -> Ident {
    let mut name = name.clone();
    name.set_span(hygiene.get(&spelling::text(&name)).map_or(name.span(), |&span| name.span().resolved_at(span)));
    name
}
