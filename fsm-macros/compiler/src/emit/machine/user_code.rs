//! The functions that hold guards, hooks, defaults and timer expressions, and the `self` they see.

use proc_macro2::{Ident, Punct, Spacing, Span, TokenStream, TokenTree};
use quote::quote;

use super::lone_names::{self, Constness};
use super::scope::{self, Wanted};
use super::view;
use crate::emit::common::context::Context;
use crate::emit::common::names::{BOOL, DURATION, ident};
use crate::emit::common::pieces::Access;
use crate::emit::common::routines::{Likeness, Routines, inlined};
use crate::emit::common::signatures::{Function, Role};
use crate::lower::Member;
use crate::model::{Effect, Row, StateId, Trigger};
use crate::syntax::{Code, Pattern};

/// `code;`. After half-typed code the `;` borrows its span, so that rustc points there.
pub fn terminated(code: &Code) -> TokenStream {
    let mut semicolon = Punct::new(';', Spacing::Alone);
    if let Some(TokenTree::Punct(last)) = code.tokens.last() {
        semicolon.set_span(last.span());
    }
    quote!(#code #semicolon)
}

/// `code` as a block of type `ty`. A syntax error in it cannot get past the block.
pub fn typed(code: &Code, ty: &impl quote::ToTokens) -> TokenStream {
    let code = terminated(code);
    quote!({ let value: #ty = #code value })
}

/// A call of a function that holds code of `row`. It is a method of the view if that code has a `self`.
pub fn call_user_code(
    cx: &Context,
    routines: &mut Routines,
    (role, name, row): (Role, &str, &Row),
    receiver: Option<(Span, TokenStream)>,
    arguments: &TokenStream,
    define: impl FnOnce(&mut Routines) -> Function,
) -> TokenStream {
    let (span, view) = receiver.unzip();
    let definition = |routines: &mut Routines, name: &Ident| {
        let function = cx.signatures.define(role, name, span.map(|span| Ident::new("self", span)), define(routines));
        let lint_levels = row.attributes.lint_levels();
        quote!(#lint_levels #function)
    };
    let Some(view) = view else {
        let routine = routines.function(name, definition);
        return cx.signatures.call(role, &quote!(#routine), None, arguments);
    };
    let (view_type, method) = (&cx.names.view, ident(name));
    if routines.view_methods.get(name).is_none() {
        let definition = definition(routines, &method);
        routines.view_methods.insert(name.to_owned(), inlined(&definition));
    }
    cx.signatures.call(role, &quote!(#view_type::#method), Some(quote!(#view,)), arguments)
}

fn variant_name(cx: &Context, routines: &mut Routines, verb: &str, member: &Member, wanted: &Wanted) -> String {
    let likeness = Likeness { owners: scope::owners(cx, wanted, member.source), ..Likeness::default() };
    routines.variant(format!("{verb}_{}", member.row.index + 1), likeness)
}

/// A call that tests the row's pattern and guard, if it has either.
pub fn guard(cx: &Context, routines: &mut Routines, member: &Member, seen: &TokenStream) -> Option<TokenStream> {
    let row = member.row;
    let (patterns, is_update) = (row.patterns(), matches!(row.trigger, Trigger::Update(_)));
    let tests_event = !patterns.is_empty() && !is_update;
    if row.guard.is_none() && !tests_event {
        return None;
    }
    let wanted = Wanted::new(&row.guard, &patterns);
    let receiver = row
        .guard
        .as_ref()
        .and_then(|guard| guard.self_span)
        .map(|span| (span, view::view_of(cx, member.source, seen, is_update)));
    let define = |_: &mut Routines| {
        let event = &cx.signatures.event;
        let (scope, holds) = (
            scope::bind_all(cx, &wanted, member.source, Access::Shared),
            row.guard.as_ref().filter(|guard| guard.awaits.is_none()).map_or(quote!(true), |guard| typed(guard, &BOOL)),
        );
        let (input, body) = if tests_event && cx.form.tests_only_names {
            (quote!(event: &#event,), lone_names::fits_lone_names(cx, row, None, Constness::Plain))
        } else if tests_event {
            // The guard's `return` comes before any move, so it can bind a borrowed payload by value.
            let (pattern, used) =
                (cx.events.of_trigger(row, Pattern::immutable), used_by(&patterns, row.firing_code()));
            (
                quote!(event: &#event,),
                quote! {
                    match *event {
                        #[allow(unreachable_code)]
                        #pattern if { #used return #holds } => false,
                        _ => false,
                    }
                },
            )
        } else {
            let dt = patterns.iter().map(|pattern| pattern.immutable());
            (
                if is_update { quote!(dt: #DURATION,) } else { quote!() },
                quote!(#(#[allow(unused_variables)] let #dt = dt;)* #holds),
            )
        };
        Function::new(input, quote!(#scope #body)).returning(&BOOL)
    };
    let input = match (tests_event, is_update) {
        (true, _) => quote!(event,),
        (_, true) => quote!(dt,),
        _ => quote!(),
    };
    let name = variant_name(cx, routines, "guard", member, &wanted);
    Some(call_user_code(cx, routines, (Role::Guard, &name, row), receiver, &input, define))
}

/// Runs a hook, if its `except` and guard let it.
pub fn hook(cx: &Context, routines: &mut Routines, member: &Member, seen: &TokenStream) -> TokenStream {
    let call = effect_call(cx, routines, member, seen);
    let conditions: Vec<TokenStream> =
        not_excepted(cx, member, seen).into_iter().chain(guard(cx, routines, member, seen)).collect();
    if conditions.is_empty() { call } else { quote!(if #(#conditions)&&* { #call }) }
}

/// Runs the action and the `raise`s of a hook, or of a row that needs neither payload nor data.
pub fn effect_call(cx: &Context, routines: &mut Routines, member: &Member, seen: &TokenStream) -> TokenStream {
    let row = member.row;
    let is_update = matches!(row.trigger, Trigger::Update(_));
    let patterns = if is_update { row.patterns() } else { Vec::new() };
    let wanted = Wanted::new(row.effect.code(), &patterns);
    let define = |_: &mut Routines| {
        let (scope, effect) = (scope::bind_all(cx, &wanted, member.source, Access::Mutable), effect(cx, &row.effect));
        let (dt, used) = (is_update.then(|| quote!(dt: #DURATION,)), used_by(&patterns, &row.guard));
        Function::new(quote!(#dt), quote!(#(let #patterns = dt;)* #used #scope #effect))
    };
    let receiver = row.effect.code().find_map(|code| code.self_span);
    let receiver = receiver.map(|span| (span, view::view_of(cx, member.source, seen, is_update)));
    let name = variant_name(cx, routines, if row.is_hook() { "hook" } else { "action" }, member, &wanted);
    let dt = is_update.then(|| quote!(dt,));
    let call = call_user_code(cx, routines, (Role::Action, &name, row), receiver, &quote!(#dt), define);
    quote!(#call;)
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
    relevant.map(move |&state| cx.states.is_among(seen, state)).map(|is_active| quote!(!#is_active)).collect()
}

/// An action and its `raise`s. The closure or the `async` block makes `return` end only the action.
pub fn effect(cx: &Context, effect: &Effect) -> TokenStream {
    let mut statements: TokenStream = effect
        .action
        .iter()
        .map(terminated)
        .map(
            |action| {
                if cx.model.machine.is_async { quote!(async { #action }.await;) } else { quote!((|| { #action })();) }
            },
        )
        .collect();
    for raise in &effect.raises {
        let (event, payload) = (
            if raise.payload.is_some() { cx.events.spanned(&raise.event) } else { cx.events.variant(raise.event.id) },
            &raise.payload,
        );
        statements.extend(quote!(queue.raise(#event #payload);));
    }
    statements
}

/// A call that evaluates a default or a timer's time, which sees the data of `source` and above.
pub fn expression(
    cx: &Context,
    routines: &mut Routines,
    name: &str,
    code: &Code,
    ty: &impl quote::ToTokens,
    source: StateId,
) -> TokenStream {
    if code.self_span.is_some() {
        let private = &cx.names.private;
        return quote!(#private::ruled_out::<#ty>());
    }
    routines.call(Role::Expression, name, &quote!(), |_| {
        let (scope, value) = (scope::bind_all(cx, &Wanted::new([code], &[]), source, Access::Mutable), typed(code, ty));
        Function::new(quote!(), quote!(#scope #value)).returning(ty)
    })
}

/// Marks the bindings that the row's other function uses, so that only a truly unused one warns.
pub fn used_by<'c>(patterns: &[&Pattern], code: impl IntoIterator<Item = &'c Code>) -> TokenStream {
    let wanted = Wanted::new(code, &[]);
    let used = patterns.first().into_iter().flat_map(|pattern| &pattern.bindings).filter(|binding| wanted.has(binding));
    quote!(#(let _ = &#used;)*)
}
