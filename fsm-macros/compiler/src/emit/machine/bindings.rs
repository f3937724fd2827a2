//! What `if let` and `try let` bind, and how that gets to the row's later clauses.
//!
//! The types of the bindings have no names. So a row that *carries* any is written out in one function, where they
//! wait in a local `Option` from the search to the firing.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::places::Variable;
use super::scope::{Wanted, bind};
use super::user_code::used_by;
use crate::emit::common::context::Context;
use crate::emit::common::names::{BOOL, NONE, ident, passed_on};
use crate::emit::common::pieces::Access;
use crate::emit::common::signatures::Signatures;
use crate::lean::Lean;
use crate::lower::Member;
use crate::model::Row;
use crate::rust::{Code, Link, Pattern};
use crate::spelling;

/// Bindings that later code uses, or that are there only to be held, as a lock in `_guard` is. Each has whether it is
/// `mut`.
pub struct Carried<'a>(Vec<(&'a Ident, bool)>);

impl<'a> Carried<'a> {
    pub fn new(patterns: impl Iterator<Item = &'a Pattern>, later: impl Iterator<Item = &'a Code>) -> Self {
        let (later, mut carried): (Vec<&Code>, Vec<(&Ident, bool)>) = (later.gather(), Vec::new());
        let wanted = Wanted::new(later.iter().copied(), &[]);
        let is_needed = |name: &Ident| wanted.has(name) || !later.is_empty() && spelling::text(name).starts_with('_');
        for pattern in patterns {
            for name in pattern.names.iter().filter(|name| pattern.binds(&spelling::text(name)) && is_needed(name)) {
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

    pub fn only(mut self, is_wanted: &dyn Fn(&Ident) -> bool) -> Self {
        self.0.retain(|(name, _)| is_wanted(name));
        self
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// As a value, or as a pattern that changes nothing.
    pub fn tuple(&self) -> TokenStream {
        let names = self.0.iter().map(|(name, _)| name);
        quote_spanned!(self.span()=> (#(#names,)*))
    }

    /// Puts them into `holder`.
    pub fn pack(&self, holder: &Ident) -> TokenStream {
        let tuple = self.tuple();
        let value = quote_spanned!(self.span()=> #holder = ::core::option::Option::Some(#tuple));
        if self.is_empty() { TokenStream::new() } else { quote!(#value;) }
    }

    /// Binds them again, out of `holder`.
    pub fn unpack(&self, cx: &Context, holder: &Ident) -> Option<TokenStream> {
        let (private, pattern) = (&cx.names.private, self.pattern());
        let unpack = quote!(#[allow(unused_mut, unused_variables)] let #pattern = #private::bound(&mut #holder););
        (!self.is_empty()).then_some(unpack)
    }

    pub fn pattern(&self) -> TokenStream {
        let names = self.0.iter().map(|&(name, is_mutable)| if is_mutable { quote!(mut #name) } else { quote!(#name) });
        quote!((#(#names,)*))
    }

    /// Where rustc reports one of them that borrows too much.
    pub fn span(&self) -> Span {
        self.0.first().map_or(Span::call_site(), |(name, _)| name.span())
    }
}

pub fn carries(row: &Row) -> bool {
    !Carried::from_guard(row).is_empty() || !Carried::from_attempt(row).is_empty()
}

/// The variable that holds what the guard has bound, until the attempt.
///
/// rustc quotes such a variable if a binding borrows what it may not, so its name gives the fix.
pub fn held_by_guard(member: &Member) -> Ident {
    let span = Carried::from_guard(member.row).span();
    if member.row.attempt.is_some() {
        format_ident!("copy_or_clone_for_attempt_{}", member.id.0, span = span)
    } else {
        held_for_firing(member)
    }
}

pub fn held_for_firing(member: &Member) -> Ident {
    format_ident!("copy_or_clone_what_is_bound_{}", member.id.0, span = Carried::to_firing(member.row).span())
}

fn holders(member: &Member) -> Vec<Ident> {
    let of_guard = (!Carried::from_guard(member.row).is_empty()).then(|| held_by_guard(member));
    let for_firing = (!Carried::to_firing(member.row).is_empty()).then(|| held_for_firing(member));
    let mut holders: Vec<Ident> = of_guard.into_iter().chain(for_firing).gather();
    holders.dedup();
    holders
}

pub fn declare(member: &Member) -> TokenStream {
    holders(member)
        .iter()
        .map(|holder| {
            let pattern = quote_spanned!(holder.span()=> mut #holder);
            quote!(#[allow(unused)] let #pattern = #NONE;)
        })
        .gather()
}

/// The body of the function that `can` calls for a guard. The row's `later` code never runs there, but makes rustc infer
/// the same types as in `handle`, as for `if let Ok(n) = text.parse() => Next(n)`.
pub fn with_inference(
    cx: &Context,
    member: &Member,
    guard: &dyn Fn(&TokenStream) -> TokenStream,
    later: &TokenStream,
) -> TokenStream {
    let (private, Signatures { any_event, new_queue, new_call, asyncness, .. }) = (&cx.names.private, &cx.signatures);
    let parameters = cx.model.machine.parameters.iter().filter(|it| it.ty.is_mutable_reference());
    let exclusive: Vec<Ident> = parameters.map(|it| passed_on(&it.name)).chain([ident("machine")]).gather();
    let (holders, pack) = (declare(member), Carried::from_guard(member.row).pack(&held_by_guard(member)));
    let holds = guard(&quote!(#[allow(unreachable_code)] if false { #private::impossible(); #pack }));
    quote! {
        #holders
        let holds = (|| -> #BOOL { #holds })();
        #[allow(unused, unreachable_code)]
        if false {
            let _types_only = #asyncness {
                #private::impossible();
                #(let #exclusive = #private::as_if_mut(#exclusive);)*
                let event = &mut #NONE::<#any_event>;
                #new_queue
                #new_call
                #later
            };
        }
        holds
    }
}

/// Drops what a row has bound that has matched and does not fire.
pub fn release(member: &Member) -> TokenStream {
    holders(member).iter().map(|holder| quote!(let _ = #holder.take();)).gather()
}

/// An expression for whether all `links` hold. If so, it runs `then` with their bindings. `later` is the code that
/// may use those. `holds` makes a `bool` of a link without a `let`.
pub fn chain(links: &[Link], later: &[&Code], holds: &dyn Fn(&Code) -> TokenStream, then: &TokenStream) -> TokenStream {
    let nested = links.iter().rev().fold(quote!(#then break 'chain true;), |inner, Link { pattern, value }| {
        let Some(pattern) = pattern else {
            let holds = holds(value);
            return quote!(if #holds { #inner });
        };
        let (used, may_be_changed) = (used_by(&[pattern], later.iter().copied()), !later.is_empty());
        let allow = may_be_changed.then(|| quote!(#[allow(unused_mut)]));
        quote!(match #value { #allow #pattern => { #used #inner } #[allow(unreachable_patterns)] _ => {} })
    });
    quote!(('chain: { #nested false }))
}

/// Lends variables to a guard or an attempt, such that what it binds cannot go on borrowing from them. So no other row
/// or hook can ever be what makes a binding an error.
pub struct Loan<'a> {
    pub cx: &'a Context<'a>,
    pub access: Access,
    pub awaits: bool,
    /// Where rustc is to report a binding that does.
    pub span: Span,
}

/// Whether a copy of a condition is the one that rustc checks for that.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Borrows {
    Checked,
    Unchecked,
}

impl Loan<'_> {
    /// `body`, in which `name` is the reference `value`.
    pub fn of(&self, name: &Ident, value: &TokenStream, body: &TokenStream) -> TokenStream {
        let (private, borrow, name) = (&self.cx.names.private, self.access.borrow(), located(name, self.span));
        if self.awaits {
            // rustc's message quotes this variable, so its name gives the fix.
            let token = format_ident!(
                "copy_or_clone_what_you_bind_from_{}",
                spelling::text(&name).trim_matches('_'),
                span = self.span
            );
            let lent = quote_spanned!(self.span=> &#token);
            let lend = if self.access == Access::Mutable { quote!(lend_mut_while) } else { quote!(lend_while) };
            let binding = bind(&name, &quote!(#private::#lend(#borrow *#value, #lent)));
            return quote!({ let #token = (); #binding #body });
        }
        let lend = if self.access == Access::Mutable { quote!(lend_mut) } else { quote!(lend) };
        quote!(#private::#lend(#borrow *#value, |#[allow(unused_variables)] #name| #body))
    }

    /// For those of `variables`, which are bound, that a row can change.
    pub fn of_variables(&self, variables: &[Variable], body: TokenStream) -> TokenStream {
        let names = variables.iter().filter(|variable| variable.is_exclusive()).map(|variable| variable.name());
        names.fold(body, |body, name| self.of(name, &quote!(#name), &body))
    }

    /// Turns `event` from a `&mut Option` into a reference.
    pub fn of_event(&self, body: &TokenStream) -> TokenStream {
        let (private, name) = (&self.cx.names.private, Ident::new("the_events_payload", self.span));
        let offered = if self.access == Access::Mutable { quote!(offered_mut) } else { quote!(offered) };
        self.of(&name, &quote!(#private::#offered(event)), &quote!({ let event = #name; #body }))
    }
}

fn located(name: &Ident, place: Span) -> Ident {
    let mut name = name.clone();
    name.set_span(name.span().located_at(place));
    name
}
