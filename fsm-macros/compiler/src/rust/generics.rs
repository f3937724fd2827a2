//! Generic parameters and `where` clauses.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};

use super::code::type_text;
use super::tokens;
use crate::findings::{Finding, Place, Result};
use crate::lean::Lean;
use crate::limits;

#[derive(Default)]
pub struct Generics {
    /// Lifetimes come first, as Rust wants.
    pub parameters: Vec<Generic>,
    pub predicates: Vec<Predicate>,
}

pub struct Generic {
    pub kind: GenericKind,
    pub name: Ident,
    /// With its bounds, and without its default.
    pub declaration: TokenStream,
    /// From the `=` on.
    pub default: TokenStream,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GenericKind {
    Lifetime,
    Type,
    Const,
}

pub struct Predicate {
    /// What stands before its `:`.
    pub bounded: TokenStream,
    pub whole: TokenStream,
}

impl Generics {
    /// How many of `tokens`, which start with `<`, reach to the matching `>`. Just one if a `;` comes first.
    pub fn length(tokens: &[TokenTree]) -> usize {
        let mut depth = 0;
        let close = (0..tokens.len()).find(|&index| {
            depth += tokens::angle_step(tokens, index);
            depth == 0 || tokens::is_char(tokens.get(index), ';')
        });
        close.filter(|_| depth == 0).map_or(1, |close| close + 1)
    }

    pub fn parse_parameters(&mut self, written: &[TokenTree], place: Place) -> Result<()> {
        let generics: syn::Generics = parse(written, place, "generic parameters, as in `<T: Clone>`")?;
        let mut others = Vec::new();
        for mut parameter in generics.params {
            let (kind, name, default) = match &mut parameter {
                syn::GenericParam::Lifetime(it) => (GenericKind::Lifetime, it.lifetime.ident.clone(), None),
                syn::GenericParam::Type(it) => {
                    (GenericKind::Type, it.ident.clone(), it.default.take().map(|(eq, ty)| quote!(#eq #ty)))
                }
                syn::GenericParam::Const(it) => {
                    (GenericKind::Const, it.ident.clone(), it.default.take().map(|(eq, value)| quote!(#eq #value)))
                }
            };
            let generic = Generic {
                kind,
                name,
                declaration: parameter.into_token_stream(),
                default: default.unwrap_or_default(),
            };
            if kind == GenericKind::Lifetime { &mut self.parameters } else { &mut others }.push(generic);
        }
        self.parameters.append(&mut others);
        Ok(())
    }

    pub fn parse_where_clause(&mut self, written: &[TokenTree], place: Place) -> Result<()> {
        for predicate in parse::<syn::WhereClause>(written, place, "bounds, as in `where T: Clone`")?.predicates {
            let bounded = match &predicate {
                syn::WherePredicate::Type(it) => it.bounded_ty.to_token_stream(),
                syn::WherePredicate::Lifetime(it) => it.lifetime.to_token_stream(),
                _ => TokenStream::new(),
            };
            self.predicates.push(Predicate { bounded, whole: predicate.into_token_stream() });
        }
        Ok(())
    }

    pub fn declares_lifetime(&self, name: &Ident) -> bool {
        self.declares(GenericKind::Lifetime, name)
    }

    pub fn declares(&self, kind: GenericKind, name: &Ident) -> bool {
        self.parameters.iter().any(|generic| generic.kind == kind && generic.name == *name)
    }
}

fn parse<T: syn::parse::Parse>(written: &[TokenTree], place: Place, expected: &str) -> Result<T> {
    let stream: TokenStream = written.iter().cloned().gather();
    if tokens::count(&stream) > limits::TYPE_TOKENS {
        return Err(Finding::new(place, format!("these generics have more than {} tokens", limits::TYPE_TOKENS))
            .help("gather the bounds in a trait of your own"));
    }
    syn::parse2(stream).map_err(|_| Finding::new(place, format!("expected {expected}, found `{}`", type_text(written))))
}
