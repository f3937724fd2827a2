//! The functions that hold guards, hooks, defaults and timer expressions, and the `self` they see.

use std::cell::RefCell;

use proc_macro2::{Ident, Punct, Spacing, Span, TokenStream, TokenTree};
use quote::quote;

use super::lone_names::Constness;
use super::names::{BOOL, DURATION, NONE, Names, OPTION, U32};
use super::scope::Wanted;
use super::signatures::{Function, Role};
use super::storage::Access;
use super::{Emitter, number};
use crate::model::{Effect, ROOT, Row, StateId, Trigger};
use crate::ordered::Map;
use crate::plan::Member;
use crate::syntax::{Code, Pattern};

/// Members of a row share a function unless their data lies in different states.
#[derive(Default)]
pub struct Variants {
    numbers: RefCell<Map<String, Map<Vec<StateId>, usize>>>,
    /// The functions whose code mentions `self`.
    methods: RefCell<Map<String, TokenStream>>,
}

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

impl Emitter<'_> {
    /// A call of a function that holds code of `row`. It is a method of the view if that code has a `self`.
    pub(super) fn call_user_code(
        &self,
        (role, name, row): (Role, &str, &Row),
        receiver: Option<(Span, TokenStream)>,
        arguments: &TokenStream,
        define: impl FnOnce() -> Function,
    ) -> TokenStream {
        let (span, view) = receiver.unzip();
        let definition = |name: &Ident| {
            let function = self.signatures.define(role, name, span.map(|span| Ident::new("self", span)), define());
            let lint_levels = row.attributes.lint_levels();
            quote!(#lint_levels #function)
        };
        let Some(view) = view else {
            let routine = self.routine(name, definition);
            return self.signatures.call(role, &quote!(#routine), None, arguments);
        };
        let (view_type, method) = (&self.names.view, super::names::ident(name));
        if self.variants.methods.borrow().get(name).is_none() {
            let definition = definition(&method);
            self.variants.methods.borrow_mut().insert(name.to_owned(), quote!(#[inline] #definition));
        }
        self.signatures.call(role, &quote!(#view_type::#method), Some(quote!(#view,)), arguments)
    }

    fn variant_name(&self, verb: &str, member: &Member, wanted: &Wanted) -> String {
        let name = format!("{verb}_{}", member.row + 1);
        let mut numbers = self.variants.numbers.borrow_mut();
        let known = numbers.get_or_default(name.clone());
        let next = known.len() + 1;
        match *known.get_or_insert_with(self.owners(wanted, member.source), || next) {
            1 => name,
            variant => format!("{name}_{variant}"),
        }
    }

    /// The `self` of a row from `source`. `seen` is the leaves that it shows.
    pub(super) fn view_of(&self, source: StateId, seen: &TokenStream, is_update: bool) -> TokenStream {
        let (view, private, slots, state) =
            (&self.names.view, &self.private, &self.plan.slots, self.active_leaf(source));
        let clock = slots.keeps_time.then(|| {
            let slot = if source == ROOT { Some(0) } else { slots.clocks.own(source) }.map(number);
            match (slot, is_update) {
                (None, _) => quote!(clock: #private::Clock::ZERO,),
                (Some(slot), false) => quote!(clock: machine.time.clocks[#slot],),
                (Some(slot), true) => quote!(clock: machine.time.clocks[#slot].plus(dt),),
            }
        });
        let previous = self.model.machine.options.history.map(|_| quote!(previous: machine.recent.newest().copied(),));
        quote!(#view { active: #seen, state: #state, #clock #previous })
    }

    pub(super) fn view(&self) -> Option<TokenStream> {
        let methods = self.variants.methods.take().into_values();
        let (Names { core, view, state, .. }, private, active) = (self.names, &self.private, self.active_type());
        let (clock_field, clock_methods) = self
            .plan
            .slots
            .keeps_time
            .then(|| {
                (
                    quote!(clock: #private::Clock,),
                    quote! {
                        /// The time since the row's source was entered.
                        fn elapsed(self) -> #DURATION { self.clock.elapsed() }
                        /// The ticks since the row's source was entered.
                        fn ticks(self) -> #U32 { self.clock.ticks() }
                        /// Whether no tick has been counted since the row's source was entered.
                        fn just_entered(self) -> #BOOL { self.clock.ticks() == 0 }
                    },
                )
            })
            .unzip();
        let (previous_field, previous_method) = self
            .model
            .machine
            .options
            .history
            .map(|_| {
                (
                    quote!(previous: #OPTION<#state>,),
                    quote! {
                        /// What the machine's `state()` was before it last changed.
                        fn previous(self) -> #OPTION<#state> { self.previous }
                    },
                )
            })
            .unzip();
        // A call of `previous` without the option has been reported already.
        let is_called = || self.model.rows.iter().flat_map(Row::code).any(|code| code.reads_previous.is_some());
        let reported_method =
            (previous_method.is_none() && is_called()).then(|| quote!(fn previous(self) -> #OPTION<#state> { #NONE }));
        (methods.len() > 0).then(|| {
            quote! {
                #[derive(::core::clone::Clone, ::core::marker::Copy)]
                struct #view { active: #active, state: #state, #clock_field #previous_field }

                impl #view {
                    /// Whether a state, a parent or a member of a tag is active.
                    fn is_in(self, states: impl #core::StateSet<#state>) -> #BOOL {
                        self.active.first_in(states).is_some()
                    }
                    /// The first active leaf under the row's source.
                    fn state(self) -> #state { self.state }
                    #clock_methods #previous_method #reported_method
                    #(#methods)*
                }
            }
        })
    }

    /// The row's events with their patterns, as one pattern.
    pub(super) fn event_pattern(&self, row: &Row, payload: impl Fn(&Pattern) -> TokenStream) -> TokenStream {
        let Trigger::Events(events) = &row.trigger else { return quote!(_) };
        let alternatives = events.iter().map(|pattern| match &pattern.payload {
            Some(written) => {
                let (path, payload) = (self.spanned_event(&pattern.event), payload(written));
                quote!(#path #payload)
            }
            None => self.any_payload(pattern.event.id),
        });
        quote!(#(#alternatives)|*)
    }

    /// An event's path, placed so that a mistake in the payload after it is shown at the row.
    fn spanned_event(&self, event: &crate::model::Use<crate::model::EventId>) -> TokenStream {
        let variant = self.event_variant(event.id).into_iter();
        let placed = variant.map(|mut token| {
            token.set_span(event.ident.span());
            token
        });
        placed.collect()
    }

    /// A call that tests the row's pattern and guard, if it has either.
    pub(super) fn guard(&self, member: &Member, seen: &TokenStream) -> Option<TokenStream> {
        let row = self.plan.row_of(member);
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
            .map(|span| (span, self.view_of(member.source, seen, is_update)));
        let define = || {
            let event = &self.signatures.event;
            let (scope, holds) = (
                self.bind_all(&wanted, member.source, Access::Shared),
                row.guard
                    .as_ref()
                    .filter(|guard| guard.awaits.is_none())
                    .map_or(quote!(true), |guard| typed(guard, &BOOL)),
            );
            let (input, body) = if tests_event && self.tests_only_names {
                (quote!(event: &#event,), self.fits_lone_names(row, None, Constness::Plain))
            } else if tests_event {
                // The guard's `return` comes before any move, so it can bind a borrowed payload by value.
                let (pattern, used) =
                    (self.event_pattern(row, Pattern::immutable), used_by(&patterns, row.firing_code()));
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
        Some(self.call_user_code(
            (Role::Guard, &self.variant_name("guard", member, &wanted), row),
            receiver,
            &input,
            define,
        ))
    }

    /// Runs a hook, if its `except` and guard let it.
    pub(super) fn hook(&self, member: &Member, seen: &TokenStream) -> TokenStream {
        let call = self.effect_call(member, seen);
        let conditions: Vec<TokenStream> = self.not_excepted(member, seen).chain(self.guard(member, seen)).collect();
        if conditions.is_empty() { call } else { quote!(if #(#conditions)&&* { #call }) }
    }

    /// Runs the action and the `raise`s of a hook, or of a row that needs neither payload nor data.
    pub(super) fn effect_call(&self, member: &Member, seen: &TokenStream) -> TokenStream {
        let row = self.plan.row_of(member);
        let is_update = matches!(row.trigger, Trigger::Update(_));
        let patterns = if is_update { row.patterns() } else { Vec::new() };
        let wanted = Wanted::new(row.effect.code(), &patterns);
        let define = || {
            let (scope, effect) = (self.bind_all(&wanted, member.source, Access::Mutable), self.effect(&row.effect));
            let (dt, used) = (is_update.then(|| quote!(dt: #DURATION,)), used_by(&patterns, &row.guard));
            Function::new(quote!(#dt), quote!(#(let #patterns = dt;)* #used #scope #effect))
        };
        let receiver = row.effect.code().find_map(|code| code.self_span);
        let receiver = receiver.map(|span| (span, self.view_of(member.source, seen, is_update)));
        let name = self.variant_name(if row.is_hook() { "hook" } else { "action" }, member, &wanted);
        let dt = is_update.then(|| quote!(dt,));
        let call = self.call_user_code((Role::Action, &name, row), receiver, &quote!(#dt), define);
        quote!(#call;)
    }

    /// The conditions that come from a row's `except`.
    pub(super) fn not_excepted(&self, member: &Member, seen: &TokenStream) -> impl Iterator<Item = TokenStream> {
        let row = self.plan.row_of(member);
        // The source of a hook is not among the leaves seen if it is being discarded.
        let may_be_discarded = row.is_hook() && !self.plan.stacks.is_empty();
        let relevant = row
            .except
            .iter()
            .filter(move |&&state| may_be_discarded || self.tree.can_be_active_together(state, member.source));
        relevant.map(move |&state| self.is_among(seen, state)).map(|is_active| quote!(!#is_active))
    }

    /// An action and its `raise`s. The closure or the `async` block makes `return` end only the action.
    pub(super) fn effect(&self, effect: &Effect) -> TokenStream {
        let mut statements: TokenStream = effect
            .action
            .iter()
            .map(terminated)
            .map(|action| {
                if self.model.machine.is_async { quote!(async { #action }.await;) } else { quote!((|| { #action })();) }
            })
            .collect();
        for raise in &effect.raises {
            let (event, payload) = (
                if raise.payload.is_some() {
                    self.spanned_event(&raise.event)
                } else {
                    self.event_variant(raise.event.id)
                },
                &raise.payload,
            );
            statements.extend(quote!(queue.raise(#event #payload);));
        }
        statements
    }

    /// A call that evaluates a default or a timer's time, which sees the data of `source` and above.
    pub(super) fn expression(
        &self,
        name: &str,
        code: &Code,
        ty: &impl quote::ToTokens,
        source: StateId,
    ) -> TokenStream {
        if code.self_span.is_some() {
            let private = &self.private;
            return quote!(#private::ruled_out::<#ty>());
        }
        self.call(Role::Expression, name, &quote!(), || {
            let (scope, value) = (self.bind_all(&Wanted::new([code], &[]), source, Access::Mutable), typed(code, ty));
            Function::new(quote!(), quote!(#scope #value)).returning(ty)
        })
    }
}

/// Marks the bindings that the row's other function uses, so that only a truly unused one warns.
pub fn used_by<'c>(patterns: &[&Pattern], code: impl IntoIterator<Item = &'c Code>) -> TokenStream {
    let wanted = Wanted::new(code, &[]);
    let used = patterns.first().into_iter().flat_map(|pattern| &pattern.bindings).filter(|binding| wanted.has(binding));
    quote!(#(let _ = &#used;)*)
}
