//! The user's code as statements, and the functions that hold it.

use proc_macro2::{Ident, Punct, Spacing, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::scope::Wanted;
use super::view;
use crate::emit::common::awaiting::awaits;
use crate::emit::common::context::Context;
use crate::emit::common::names::{OK, RESULT, ident};
use crate::emit::common::routines::{Routines, inlined};
use crate::emit::observe::errors::{Clause, blame};
use crate::lean::Lean;
use crate::lower::{Act, Member};
use crate::model::{Row, StateId};
use crate::ordered::Map;
use crate::rust::{Code, Pattern, with_hygiene};
use crate::spelling;

/// `code;`. After half-typed code the `;` borrows its span, so that rustc points there.
pub fn terminated(code: &Code, hygiene: &Map<String, Span>) -> TokenStream {
    let mut semicolon = Punct::new(';', Spacing::Alone);
    if let Some(TokenTree::Punct(last)) = code.tokens.last() {
        semicolon.set_span(last.span());
    }
    let code = with_hygiene(code.to_token_stream(), hygiene);
    quote!(#code #semicolon)
}

/// `code` as a block of type `ty`. A syntax error in it cannot get past the block.
pub fn typed(code: &Code, ty: &impl ToTokens) -> TokenStream {
    typed_with(code, ty, &Map::new())
}

pub fn typed_with(code: &Code, ty: &impl ToTokens, hygiene: &Map<String, Span>) -> TokenStream {
    let code = terminated(code, hygiene);
    quote!({ let value: #ty = #code value })
}

/// The variable that holds the value of an `Act::Give`.
pub fn given_name(state: StateId, index: usize) -> Ident {
    format_ident!("given_{}_{index}", state.0)
}

/// `acts` have at most one action, which comes before their `raise`s.
pub fn acts(cx: &Context, row: &Row, acts: &[Act], hygiene: &Map<String, Span>) -> TokenStream {
    if let [Act::Run(action), raises @ ..] = acts
        && cx.signatures.error.is_some()
        && action.may_fail()
    {
        let (result, raises) = (
            fallible(cx, awaits(cx.model, action), &quote!(()), &terminated(action, hygiene), &quote!(())),
            self::acts(cx, row, raises, hygiene),
        );
        let blame = blame(cx, row, Clause::Action);
        return quote!(let result = #result; #blame if call.ok(result).is_some() { #raises });
    }
    let statements = acts.iter().map(|act| match *act {
        Act::Give { state, index, value } => {
            let (name, value) = (given_name(state, index), typed_with(value, &cx.tree[state].data[index].ty, hygiene));
            quote!(let mut #name = #value;)
        }
        // The closure or the `async` block makes `return` end only the action.
        Act::Run(action) => {
            let code = terminated(action, hygiene);
            if awaits(cx.model, action) {
                quote!(async { #code }.await;)
            } else {
                let once = once(cx, &quote!({ #code }));
                quote!(#once;)
            }
        }
        Act::Raise(raise) => {
            let payload = raise.payload.as_ref().map(|payload| with_hygiene(payload.to_token_stream(), hygiene));
            let event =
                if payload.is_some() { cx.events.spanned(&raise.event) } else { cx.events.variant(raise.event.id) };
            quote!(queue.raise(#event #payload);)
        }
        Act::Fail(error) => {
            let (ty, code, blame) = (&cx.signatures.error, terminated(error, hygiene), blame(cx, row, Clause::Reject));
            // `From` would leave the type of `1` or `text.into()` open.
            let name = Ident::new("error", error.place.start);
            let converted = quote_spanned!(error.place.start=> ::core::convert::From::from(#name));
            if error.has_inferred_type() {
                let blame = blame.iter();
                quote!({
                    #[allow(clippy::diverging_sub_expression)]
                    let error: #ty = #code
                    #(#[allow(unreachable_code)] #blame)*
                    #[allow(unreachable_code)]
                    call.fail(error);
                })
            } else {
                quote! {
                    {
                        let #name = #code #[allow(clippy::useless_conversion)] let error: #ty = #converted;
                        #blame
                        call.fail(error);
                    }
                }
            }
        }
    });
    statements.gather()
}

/// A call of the closure that has `rest` after its `||`.
fn once(cx: &Context, rest: &TokenStream) -> TokenStream {
    let private = &cx.names.private;
    quote!(#private::once(|| #rest)())
}

/// `body`, which holds `code`, as an expression that a `return` cannot get out of.
pub fn enclosed(cx: &Context, code: &[&Code], awaits: bool, body: &TokenStream) -> TokenStream {
    match (code.iter().any(|code| code.may_return()), awaits) {
        (false, _) => quote!({ #body }),
        (true, false) => once(cx, &quote!({ #body })),
        (true, true) => quote!(async { #body }.await),
    }
}

/// The same for `statements` that can end in an error. It is a `Result` of `value`, which has the type `ty`.
pub fn fallible(
    cx: &Context,
    awaits: bool,
    ty: &TokenStream,
    statements: &TokenStream,
    value: &TokenStream,
) -> TokenStream {
    let (private, error, body) =
        (&cx.names.private, &cx.signatures.error, quote!(#statements #[allow(unreachable_code)] #OK(#value)));
    if !awaits {
        return once(cx, &quote!(-> #RESULT<#ty, #error> { #body }));
    }
    // A block has no return type to write, so it gets that from its first `return`.
    quote!(async { if false { return #private::ruled_out::<#RESULT<#ty, #error>>(); } #body }.await)
}

/// A function that holds the user's code. It is a method of the view if that code has a `self`.
pub struct RowFunction {
    pub lint_levels: TokenStream,
    pub name: String,
    pub self_span: Option<Span>,
}

impl RowFunction {
    /// Its path. `define` gets its name and its receiver, the first time.
    pub fn path(
        &self,
        cx: &Context,
        routines: &mut Routines,
        define: impl FnOnce(&mut Routines, &Ident, Option<TokenStream>) -> TokenStream,
    ) -> TokenStream {
        let definition = |routines: &mut Routines, name: &Ident| {
            let function =
                define(routines, name, self.self_span.map(|span| Ident::new("self", span).into_token_stream()));
            // Each `macro_rules!` that has written a part of the row has its own `self`, and all mean the view.
            let hygiene = self.self_span.map(|span| ("self".to_owned(), span)).into_iter().gather();
            let (lint_levels, function) = (&self.lint_levels, with_hygiene(function, &hygiene));
            quote!(#lint_levels #function)
        };
        if self.self_span.is_none() {
            return routines.function(&self.name, definition).into_token_stream();
        }
        let method = ident(&self.name);
        if routines.view_methods.get(&self.name).is_none() {
            let definition = definition(routines, &method);
            routines.view_methods.insert(self.name.clone(), inlined(&definition));
        }
        let view = view::path(cx);
        quote!(#view::#method)
    }
}

/// A default or a timer's time. If it has a `self` or can fail, that has been reported.
pub fn value_or_reported(cx: &Context, code: &Code, ty: &impl ToTokens) -> TokenStream {
    let (private, can_fail) = (&cx.names.private, cx.signatures.error.is_some() && code.sign_of_error().is_some());
    if code.self_span.is_some() || can_fail { quote!(#private::ruled_out::<#ty>()) } else { typed(code, ty) }
}

/// Marks the bindings that the row's other function uses, so that only a truly unused one warns.
pub fn used_by<'c>(patterns: &[&Pattern], code: impl IntoIterator<Item = &'c Code>) -> TokenStream {
    let wanted = Wanted::new(code, &[]);
    let used = patterns
        .first()
        .into_iter()
        .concat_map(|pattern| &pattern.names)
        .filter(|name| patterns[0].binds(&spelling::text(name)))
        .filter(|binding| wanted.has(binding));
    quote!(#(let _ = &#used;)*)
}

/// The conditions that come from a row's `except`.
pub fn not_excepted(cx: &Context, member: &Member, seen: &TokenStream) -> Vec<TokenStream> {
    let row = member.row;
    // The source of a hook is not among the leaves seen if it is being discarded.
    let may_be_discarded = row.is_hook() && !cx.plan.stacks.is_empty();
    let relevant = row
        .except
        .iter()
        .filter(move |&&state| may_be_discarded || cx.tree.can_be_active_together(state, member.source));
    relevant.map(move |&state| cx.states.is_among(seen, state)).map(|is_active| quote!(!#is_active)).gather()
}

/// Names that only their use shows to be bindings. `used_by` cannot mark them, since they may be constants.
pub fn allow_unused(row: &Row) -> TokenStream {
    let is_used = |name: &String| row.code().any(|code| code.mentions.contains(name));
    let is_unsure =
        |pattern: &&Pattern| pattern.names.iter().map(spelling::text).any(|it| !pattern.binds(&it) && is_used(&it));
    let unsure = row.patterns().iter().any(is_unsure).then(|| quote!(#[allow(unused_variables)]));
    // A `mut` may be for the attempt alone.
    let for_attempt = row.attempt.as_ref().map(|_| quote!(#[allow(unused_mut)]));
    quote!(#unsure #for_attempt)
}
