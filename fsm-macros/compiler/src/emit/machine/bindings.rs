//! What `if let` and `try let` bind, and how that gets to the row's later clauses.
//!
//! The types of the bindings have no names. So a row that *carries* any is written out in one function, where they
//! wait in a local `Option` from the search to the firing.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::places::Variable;
use super::scope::{Wanted, bind};
use super::user_code::{typed, used_by};
use crate::emit::common::context::Context;
use crate::emit::common::names::{BOOL, NONE};
use crate::emit::common::pieces::Access;
use crate::lean::Lean;
use crate::lower::Member;
use crate::model::Row;
use crate::rust::{Code, Link, Pattern};
use crate::spelling;

/// Bindings that later code uses, each with whether it is `mut`.
pub struct Carried<'a>(Vec<(&'a Ident, bool)>);

impl<'a> Carried<'a> {
    fn new(patterns: impl Iterator<Item = &'a Pattern>, later: impl Iterator<Item = &'a Code>) -> Self {
        let (wanted, mut carried) = (Wanted::new(later, &[]), Vec::<(&Ident, bool)>::new());
        for pattern in patterns {
            for name in pattern.names.iter().filter(|name| pattern.binds(&spelling::text(name)) && wanted.has(name)) {
                carried.retain(|(earlier, _)| *earlier != name);
                carried.push((name, pattern.declares_mutable(name)));
            }
        }
        Self(carried)
    }

    pub fn from_guard(row: &'a Row) -> Self {
        Self::new(row.chains.guard.iter().concat_map(|link| &link.pattern), row.later_code())
    }

    pub fn from_attempt(row: &'a Row) -> Self {
        Self::new(row.chains.attempt.iter().concat_map(|link| &link.pattern), row.firing_code())
    }

    pub fn to_firing(row: &'a Row) -> Self {
        Self::new(row.let_patterns(), row.firing_code())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// As a value, or as a pattern that changes nothing.
    pub fn tuple(&self) -> TokenStream {
        let names = self.0.iter().map(|(name, _)| name);
        quote!((#(#names,)*))
    }

    /// Binds them again, out of `holder`.
    pub fn unpack(&self, cx: &Context, holder: &Ident) -> Option<TokenStream> {
        let private = &cx.names.private;
        let names = self.0.iter().map(|&(name, is_mutable)| if is_mutable { quote!(mut #name) } else { quote!(#name) });
        let unpack = quote!(#[allow(unused_mut, unused_variables)] let (#(#names,)*) = #private::bound(&mut #holder););
        (!self.is_empty()).then_some(unpack)
    }

    /// Where rustc reports one of them that borrows too much.
    pub fn span(&self) -> Span {
        self.0.first().map_or(Span::call_site(), |(name, _)| Span::call_site().located_at(name.span()))
    }
}

pub fn carries(row: &Row) -> bool {
    !Carried::from_guard(row).is_empty() || !Carried::from_attempt(row).is_empty()
}

/// The variable that holds what the guard has bound, until the attempt.
pub fn held_by_guard(member: &Member) -> Ident {
    if member.row.attempt.is_some() { format_ident!("found_{}", member.id.0) } else { held_for_firing(member) }
}

pub fn held_for_firing(member: &Member) -> Ident {
    format_ident!("bound_by_{}", member.id.0)
}

fn holders(member: &Member) -> Vec<Ident> {
    let of_guard = (!Carried::from_guard(member.row).is_empty()).then(|| held_by_guard(member));
    let for_firing = (!Carried::to_firing(member.row).is_empty()).then(|| held_for_firing(member));
    let mut holders: Vec<Ident> = of_guard.into_iter().chain(for_firing).gather();
    holders.dedup();
    holders
}

pub fn declare(member: &Member) -> TokenStream {
    holders(member).iter().map(|holder| quote!(let mut #holder = #NONE;)).gather()
}

/// Drops what a row has bound that has matched and does not fire.
pub fn release(member: &Member) -> TokenStream {
    holders(member).iter().map(|holder| quote!(let _ = #holder.take();)).gather()
}

/// An expression for whether all `links` hold. If so, it runs `then` with their bindings. `later` is the code that
/// may use those.
pub fn chain(links: &[Link], later: &[&Code], then: &TokenStream) -> TokenStream {
    let nested = links.iter().rev().fold(quote!(#then break 'chain true;), |inner, Link { pattern, value }| {
        let Some(pattern) = pattern else {
            let holds = typed(value, &BOOL);
            return quote!(if #holds { #inner });
        };
        let (used, may_be_changed) = (used_by(&[pattern], later.iter().copied()), !later.is_empty());
        let allow = may_be_changed.then(|| quote!(#[allow(unused_mut)]));
        quote!(match #value { #allow #pattern => { #used #inner } #[allow(unreachable_patterns)] _ => {} })
    });
    quote!(('chain: { #nested false }))
}

/// `value`, a reference, cut down to the enclosing block. rustc's message for a binding that keeps it quotes a
/// variable, so the name of that gives the fix.
pub fn briefly(cx: &Context, name: &Ident, of: &str, value: &TokenStream, access: Access, span: Span) -> TokenStream {
    let (private, borrow) = (&cx.names.private, access.borrow());
    let function = if access == Access::Mutable { quote!(briefly_mut) } else { quote!(briefly) };
    let token = format_ident!("copy_or_clone_what_you_bind_from_{}", of.trim_matches('_'), span = span);
    let lent = quote_spanned!(span=> &#token);
    let binding = bind(name, &quote!(#private::#function(#borrow *#value, #lent)));
    quote!(let #token = (); #binding)
}

/// The same for each of `variables`, which are bound, that a row could change before `carried` are used.
pub fn lend_briefly(cx: &Context, variables: &[Variable], access: Access, carried: &Carried) -> TokenStream {
    let names = variables.iter().filter(|variable| variable.is_exclusive()).map(|variable| variable.name());
    names.map(|name| briefly(cx, name, &spelling::text(name), &quote!(#name), access, carried.span())).gather()
}
