//! The methods of the typed wrappers, and the enums of their outcomes.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::sending::{self, Risk};
use super::suspects::Suspects;
use super::{accessors, conversions, types};
use crate::analyse::outcomes::{Outcome, Outcomes};
use crate::emit::common::context::Context;
use crate::emit::common::names::{self, DURATION, ERR, Names, OK, RESULT};
use crate::emit::common::pieces::Output;
use crate::emit::common::routines::Routines;
use crate::emit::common::signatures::Signatures;
use crate::emit::docs::{Call, Docs, doc_attribute};
use crate::emit::machine::data::{self, ACCESSORS};
use crate::emit::machine::start;
use crate::lean::Lean;
use crate::model::{EventId, ROOT, StateId};
use crate::ordered::Set;
use crate::spelling::with_underscores;
use crate::syntax::Field;

/// What a call returns, and the expression that makes it from `holder`.
struct Landing {
    path: TokenStream,
    value: TokenStream,
}

struct Calls<'a, 'r> {
    cx: &'a Context<'a>,
    docs: &'a Docs<'a>,
    routines: &'a mut Routines<'r>,
    suspects: Suspects,
    /// The outcome enums so far.
    enums: Output,
    enum_names: Set<String>,
}

/// `items` are the contents of the `outcome` module.
pub fn typed_calls(cx: &Context, docs: &Docs, routines: &mut Routines, outcomes: Option<&Outcomes>) -> Output {
    let mut calls = Calls {
        cx,
        docs,
        routines,
        suspects: Suspects::new(cx.model),
        enums: Output::default(),
        enum_names: Set::new(),
    };
    let (mut impls, scope) =
        (calls.ways_into_typed(outcomes.map(|outcomes| &outcomes.of_new)), types::holder_scope(cx));
    for &leaf in &cx.tree.leaves {
        let mut methods = TokenStream::new();
        if let Some(outcomes) = outcomes {
            for (event, outcome) in outcomes.of_leaf.get(&leaf).into_iter().flatten() {
                methods.extend(calls.typed_call(leaf, *event, outcome, outcomes));
            }
        }
        methods
            .extend(typed_tick(cx, calls.routines, leaf).into_iter().chain(accessors::wrapper_data_methods(cx, leaf)));
        let head = scope.impl_of(&types::holding(cx, &types::wrapper(cx, leaf), &cx.names.holder));
        impls.extend((!methods.is_empty()).then(|| quote!(#head { #methods })));
    }
    impls.extend(calls.enums.impls);
    Output { items: calls.enums.items, impls }
}

impl Calls<'_, '_> {
    fn ways_into_typed(&mut self, of_new: Option<&Outcome>) -> TokenStream {
        let cx = self.cx;
        let (Names { typed, error_type, .. }, signatures, start, wrap) =
            (cx.names, &cx.signatures, start::initial_data(cx), sending::wrap(cx, self.routines));
        let (Signatures { arguments, wait, .. }, given) = (signatures, &start.arguments);
        let (suspects, doc) = (self.suspects.of(None), "What `new_typed` returns.");
        let landing = of_new.map(|outcome| self.landing(ROOT, "New", doc, outcome, suspects.as_deref()));
        let (output, value) = match landing {
            Some(Landing { path, value }) => (types::holding(cx, &path, &quote!(Self)), value),
            None => (quote!(#error_type), quote!(loop {})),
        };
        let (head, new_typed) = (
            signatures.machine_impl(&quote!()),
            signatures.method("new_typed", &start.parameters, &signatures.or_error(&output)),
        );
        let new = quote!(Self::new(#given #arguments) #wait);
        let body = if signatures.error.is_some() {
            quote!(#new.map(|holder| #value))
        } else {
            quote!(let holder = #new; #value)
        };
        let must_use = signatures.must_use();
        let [owned, borrowed] =
            [quote!(Self), quote!(&mut Self)].map(|held| types::holding(cx, &quote!(#typed), &held));
        quote! {
            #head {
                /// Like [`new`](Self::new), in the typed form.
                #[inline]
                #must_use
                #new_typed { #body }

                /// The machine as the typed wrapper of [`state`](Self::state).
                #[inline]
                #[must_use]
                pub fn into_typed(self) -> #owned { #wrap(Self::state(&self), self) }

                /// Like [`into_typed`](Self::into_typed), for a machine that stays where it is.
                #[inline]
                #[must_use]
                pub fn as_typed(&mut self) -> #borrowed { #wrap(Self::state(self), self) }
            }
        }
    }

    /// For a call on the wrapper of `home`, or for `new_typed`.
    fn landing(&mut self, home: StateId, name: &str, doc: &str, outcome: &Outcome, suspects: Option<&str>) -> Landing {
        let cx = self.cx;
        let (Names { machine, module, .. }, private) = (cx.names, &cx.names.private);
        if let [only] = outcome.leaves[..] {
            let (path, machine) = (types::wrapper(cx, only), &cx.signatures.machine);
            let checked =
                |names| quote!(#path { private: #private::Proof::expect_if_bindings::<#machine>(holder, #names) });
            return Landing { value: suspects.map_or_else(|| sending::wrapped(cx, only), checked), path };
        }
        let name = with_underscores(name, |name| self.enum_names.contains(name));
        let (ident, variants) = (names::ident(&name), types::wrapper_variants(cx, &outcome.leaves, &quote!(super)));
        let (path, names) =
            (quote!(#module::outcome::#ident), outcome.leaves.iter().map(|&leaf| cx.states.variant(leaf)));
        let (visibility, generics) =
            (cx.names.visibility_within(2), types::shell_generics(cx, &quote!(super::__link::#machine)));
        self.enum_names.insert(name);
        self.enums.items.extend(quote! {
            #[doc = #doc]
            #[must_use = "the machine is inside; `match` on this to find its state"]
            #visibility enum #ident #generics { #variants }
        });
        self.enums.impls.extend(conversions::wrapper_enum_traits(cx, &path, &outcome.leaves, false));
        let widened = quote!(match narrow { #(#path::#names(wrapper) => Self::#names(wrapper),)* });
        self.enums.impls.extend(conversions::widening(cx, &path, &widened));
        let (leaf, arms) =
            (sending::leaf_near(cx, self.routines, home), sending::wrapping_arms(cx, &path, &outcome.leaves));
        let otherwise = suspects.map_or(quote!(impossible()), |names| quote!(misread(#names)));
        Landing { value: quote!(match #leaf { #arms _ => #private::#otherwise }), path }
    }

    fn typed_call(&mut self, leaf: StateId, id: EventId, outcome: &Outcome, outcomes: &Outcomes) -> TokenStream {
        let cx = self.cx;
        let (Names { core, holder, .. }, private, signatures) = (cx.names, &cx.names.private, &cx.signatures);
        let (state_name, event, method) = (&cx.tree[leaf].name, cx.model.event(id), method_name(cx, leaf, id));
        let fields = event.declared.payload.as_ref().map_or(&[][..], |payload| &payload.fields);
        let (values, types, variant) =
            (parameter_names(fields), fields.iter().map(|field| cx.events.payload_type(field)), cx.events.variant(id));
        let value = match &event.declared.payload {
            None => variant,
            Some(payload) if payload.is_named => quote!(#variant { #(#values),* }),
            Some(_) => quote!(#variant(#(#values),*)),
        };
        let enum_doc = format!("Where `{}` can lead from `{state_name}`.", event.name);
        let (enum_name, suspects) = (format!("{state_name}On{}", event.name), self.suspects.of(Some(id)));
        let Landing { path, value: landed } = self.landing(leaf, &enum_name, &enum_doc, outcome, suspects.as_deref());
        let (Signatures { event: event_type, arguments, wait, .. }, landing) =
            (signatures, types::holding(cx, &path, holder));
        let risk = match outcome {
            _ if signatures.error.is_some() => Risk::Failure,
            Outcome { may_reject_elsewhere: true, .. } => Risk::RejectionElsewhere,
            _ if outcome.may_reject || suspects.is_some() => Risk::Rejection,
            _ => Risk::None,
        };
        let (own, doc) = (quote!(self, #(#values: #types,)*), doc_attribute(&self.docs.typed_call(leaf, id)));
        let output = match risk {
            Risk::Failure => {
                let failed = sending::failed_type(cx, holder);
                quote!(#RESULT<#landing, #failed>)
            }
            Risk::RejectionElsewhere => {
                let typed = &cx.names.typed;
                let any = types::holding(cx, &quote!(#typed), holder);
                quote!(#RESULT<#landing, #core::Rejected<#any, #event_type>>)
            }
            Risk::Rejection if outcome.may_reject => quote!(#RESULT<#landing, #core::Rejected<Self, #event_type>>),
            Risk::Rejection | Risk::None => landing,
        };
        if outcome.leaves.len() == 1 && suspects.is_none() && risk != Risk::RejectionElsewhere {
            let (step, signature) = (
                sending::step(cx, self.routines, outcomes, risk),
                signatures.passing_method(&method, &own, &output, true),
            );
            return quote!(#doc #[inline] #signature { #step(self.private, #value, #arguments) });
        }

        let send = sending::send(cx, self.routines, outcomes, risk);
        let sent = quote!(#send(self.private, #value, #arguments) #wait);
        let body = if risk == Risk::Failure {
            quote!(#sent.map(|holder| #landed))
        } else if risk == Risk::RejectionElsewhere {
            let state = &cx.names.state;
            let (wrap, near) = (sending::wrap(cx, self.routines), sending::leaf_near(cx, self.routines, leaf));
            quote! {
                match #sent {
                    #OK(holder) => #OK(#landed),
                    #ERR((holder, why)) => {
                        let leaf = #near;
                        #ERR(#private::rejected_by(#wrap(leaf, holder), #state::name(&leaf), why))
                    }
                }
            }
        } else if outcome.may_reject {
            quote! {
                match #sent {
                    #OK(holder) => #OK(#landed),
                    #ERR((proof, why)) => #ERR(#private::rejected_by(Self { private: proof }, #state_name, why)),
                }
            }
        } else if let Some(names) = suspects {
            quote!(let #OK(holder) = #sent else { #private::misread(#names) }; #landed)
        } else {
            quote!(let holder = #sent; #landed)
        };
        let signature = signatures.event_method(&method, &own, &output);
        quote!(#doc #[inline] #signature { #body })
    }
}

/// The methods of the wrapper of `leaf`, for the machine's page.
pub fn calls_of(cx: &Context, leaf: StateId, outcomes: &Outcomes) -> Vec<Call> {
    let calls = outcomes.of_leaf.get(&leaf).into_iter().flatten().map(|(event, outcome)| {
        let fields = cx.model.event(*event).declared.payload.as_ref().map_or(&[][..], |payload| &payload.fields);
        let parameters =
            parameter_names(fields).into_iter().zip(fields).map(|(name, it)| format!("{name}: {}", it.ty.text));
        Call {
            signature: format!("{}({})", method_name(cx, leaf, *event), parameters.gather::<Vec<_>>().join(", ")),
            leaves: outcome.leaves.clone(),
            may_reject: outcome.may_reject,
        }
    });
    let tick = cx.plan.slots.keeps_time.then(|| "tick(dt: Duration)".to_owned());
    let accessors =
        data::data_owner(cx, leaf).into_iter().concat_map(|_| ACCESSORS).map(|(name, ..)| format!("{name}()"));
    let others =
        tick.into_iter().chain(accessors).map(|signature| Call { signature, leaves: Vec::new(), may_reject: false });
    calls.chain(others).gather()
}

fn parameter_names(fields: &[Field]) -> Vec<Ident> {
    let names = fields.iter().enumerate().map(|(index, field)| match &field.name {
        Some(name) => names::respanned(name),
        None if fields.len() == 1 => names::ident("payload"),
        None => format_ident!("payload_{index}"),
    });
    names.gather()
}

fn method_name(cx: &Context, leaf: StateId, event: EventId) -> Ident {
    let is_ours = |name: &str| {
        name == "tick" && cx.plan.slots.keeps_time
            || ACCESSORS.iter().any(|(method, ..)| *method == name) && data::data_owner(cx, leaf).is_some()
    };
    let is_another_event =
        |name: &str| cx.model.events.iter().any(|other| crate::spelling::snake_case(&other.name) == name);
    let own = crate::spelling::snake_case(&cx.model.event(event).name);
    names::snake(&cx.model.event(event).name, |name| is_ours(name) || name != own && is_another_event(name))
}

fn typed_tick(cx: &Context, routines: &mut Routines, leaf: StateId) -> Option<TokenStream> {
    cx.plan.slots.keeps_time.then_some(())?;
    let (Signatures { arguments, error, .. }, tick) = (cx.signatures, sending::tick(cx, routines, leaf));
    let (own, output) = (quote!(self, dt: #DURATION,), sending::ticked_type(cx));
    let signature = cx.signatures.passing_method(&names::ident("tick"), &own, &output, error.is_some());
    Some(quote! {
        /// Moves time on by `dt`, as the machine's `tick` does.
        #[inline]
        #signature { #tick(self.private, dt, #arguments) }
    })
}
