//! The private items of one machine, each generated when it is first called for.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};

use super::names::Names;
use super::signatures::{Function, Role, Signatures};
use crate::lower::{Course, Route};
use crate::model::StateId;
use crate::ordered::Map;

pub struct Routines<'a> {
    names: &'a Names,
    signatures: &'a Signatures,
    /// `None` for a function that would do nothing.
    known: Map<String, Option<Ident>>,
    /// For each stem of a name, the number of each of its variants.
    variants: Map<String, Map<Likeness, usize>>,
    pub definitions: TokenStream,
    pub constants: TokenStream,
    /// The functions whose code mentions `self`, by name.
    pub view_methods: Map<String, TokenStream>,
}

/// Members share a function if they move alike and find their data in the same states.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Likeness {
    pub courses: Vec<Vec<Course>>,
    pub route: Route,
    pub owners: Vec<StateId>,
    /// The source, if the departure is written out for it alone.
    pub source: Option<StateId>,
}

impl<'a> Routines<'a> {
    pub fn new(names: &'a Names, signatures: &'a Signatures) -> Self {
        let (known, variants, definitions, constants, view_methods) = Default::default();
        Self { names, signatures, known, variants, definitions, constants, view_methods }
    }

    /// The item called `name`, defined the first time. `define` gets the identifier to use, and returns `None`
    /// if the item would do nothing.
    pub fn optional(
        &mut self,
        name: &str,
        define: impl FnOnce(&mut Self, &Ident) -> Option<TokenStream>,
    ) -> Option<Ident> {
        if let Some(known) = self.known.get(name) {
            return known.clone();
        }
        let ident = self.names.private_item(name);
        let definition = define(self, &ident);
        self.add(name, ident, definition)
    }

    fn add(&mut self, name: &str, ident: Ident, definition: Option<TokenStream>) -> Option<Ident> {
        let known = definition.is_some().then_some(ident);
        self.definitions.extend(definition);
        self.known.insert(name.to_owned(), known.clone());
        known
    }

    pub fn item(&mut self, name: &str, define: impl FnOnce(&mut Self, &Ident) -> TokenStream) -> Ident {
        self.optional(name, |routines, ident| Some(define(routines, ident)))
            .unwrap_or_else(|| self.names.private_item(name))
    }

    pub fn function(&mut self, name: &str, define: impl FnOnce(&mut Self, &Ident) -> TokenStream) -> Ident {
        self.item(name, |routines, ident| inlined(&define(routines, ident)))
    }

    /// `define` gives the type and the value.
    pub fn constant(&mut self, name: &str, define: impl FnOnce(&mut Self) -> (TokenStream, TokenStream)) -> Ident {
        self.item(name, |routines, ident| {
            let (ty, value) = define(routines);
            routines.constants.extend(quote!(const #ident: #ty = #value;));
            TokenStream::new()
        })
    }

    /// A call of the function `name` on `machine`, with `arguments` for its own parameters.
    pub fn call(
        &mut self,
        role: Role,
        name: &str,
        arguments: &TokenStream,
        define: impl FnOnce(&mut Self) -> Function,
    ) -> TokenStream {
        let signatures = self.signatures;
        let function = self.function(name, |routines, ident| signatures.define(role, ident, None, define(routines)));
        signatures.call(role, &function.into_token_stream(), None, arguments)
    }

    /// `stem` for the first likeness that asks for it, and a numbered name for each other one.
    pub fn variant(&mut self, stem: String, likeness: Likeness) -> String {
        let known = self.variants.get_or_default(stem.clone());
        let next = known.len() + 1;
        // A prefix, since a state's name can end in anything.
        match *known.get_or_insert_with(likeness, || next) {
            1 => stem,
            variant => format!("way_{variant}_of_{stem}"),
        }
    }
}

pub fn inlined(function: &TokenStream) -> TokenStream {
    quote!(#[inline] #function)
}
