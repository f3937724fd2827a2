//! The methods of the typed wrappers, and the enums of their outcomes.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::data::ACCESSORS;
use super::names::{self, DURATION, ERR, Names, OK, RESULT, USIZE};
use super::signatures::Signatures;
use super::{Emitter, Part};
use crate::model::{EventId, ROOT, StateId};
use crate::ordered::Set;
use crate::plan::outcomes::{Outcome, Outcomes};

/// The outcome enums so far.
#[derive(Default)]
struct OutcomeEnums {
    names: Set<String>,
    part: Part,
}

/// What a call returns, and the expression that makes it from `holder`.
struct Landing {
    path: TokenStream,
    value: TokenStream,
}

impl Emitter<'_> {
    /// `items` are the contents of the `outcome` module.
    pub(super) fn typed_calls(&self, outcomes: Option<&Outcomes>) -> Part {
        let (enums, scope, holder) = (&mut OutcomeEnums::default(), self.holder_scope(), &self.names.holder);
        let mut impls = self.ways_into_typed(outcomes.map(|outcomes| &outcomes.of_new), enums);
        for &leaf in &self.tree.leaves {
            let events = outcomes.and_then(|outcomes| outcomes.of_leaf.get(&leaf)).into_iter().flatten();
            let mut methods: TokenStream =
                events.map(|(event, outcome)| self.typed_call(leaf, *event, outcome, enums)).collect();
            methods.extend(self.typed_tick(leaf).into_iter().chain(self.wrapper_data_methods(leaf)));
            let head = scope.impl_of(&self.holding(&self.wrapper(leaf), holder));
            impls.extend((!methods.is_empty()).then(|| quote!(#head { #methods })));
        }
        let Part { items, impls: of_enums } = std::mem::take(&mut enums.part);
        Part { items, impls: quote!(#impls #of_enums) }
    }

    fn ways_into_typed(&self, of_new: Option<&Outcome>, enums: &mut OutcomeEnums) -> TokenStream {
        let (Names { typed, error_type, .. }, signatures, start, wrap) =
            (self.names, &self.signatures, self.initial_data(), self.wrap());
        let (Signatures { arguments, wait, .. }, given) = (signatures, &start.arguments);
        let (suspects, doc) = (self.suspects.of(None), "What `new_typed` returns.");
        let landing = of_new.map(|outcome| self.landing(ROOT, "New", doc, outcome, suspects.as_deref(), enums));
        let (output, value) = match landing {
            Some(Landing { path, value }) => (self.holding(&path, &quote!(Self)), value),
            None => (quote!(#error_type), quote!(loop {})),
        };
        let (head, new_typed) =
            (signatures.machine_impl(&quote!()), signatures.method("new_typed", &start.parameters, &output));
        let [owned, borrowed] = [quote!(Self), quote!(&mut Self)].map(|held| self.holding(&quote!(#typed), &held));
        quote! {
            #head {
                /// Like [`new`](Self::new), in the typed form.
                #[inline]
                #[must_use]
                #new_typed { let holder = Self::new(#given #arguments) #wait; #value }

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

    fn wrap(&self) -> Ident {
        self.routine("wrap", |name| {
            let (Names { state, typed, holder, .. }, scope) = (self.names, self.holder_scope());
            let (generics, bounds, output) =
                (scope.declared(), scope.where_clause(), self.holding(&quote!(#typed), holder));
            let arms = self.wrapping_arms(&quote!(#typed), &self.tree.leaves);
            quote!(fn #name #generics(leaf: #state, holder: #holder) -> #output #bounds { match leaf { #arms } })
        })
    }

    fn wrapped(&self, leaf: StateId) -> TokenStream {
        let (private, machine, wrapper) = (&self.private, &self.signatures.machine, self.wrapper(leaf));
        quote!(#wrapper { __proof: #private::Proof::expect::<#machine>(holder) })
    }

    fn wrapping_arms(&self, path: &TokenStream, leaves: &[StateId]) -> TokenStream {
        let arms = leaves.iter().map(|&leaf| {
            let (pattern, variant, wrapped) = (self.leaf(leaf), self.variant(leaf), self.wrapped(leaf));
            quote!(#pattern => #path::#variant(#wrapped),)
        });
        arms.collect()
    }

    /// The first active leaf of the innermost region around `home` that is still active.
    fn leaf_near(&self, home: StateId) -> TokenStream {
        let (Signatures { machine, inner, scopes, .. }, state, private) =
            (&self.signatures, &self.names.state, &self.private);
        let regions: Vec<StateId> = self
            .tree
            .lineage(home)
            .filter(|&region| {
                region != ROOT && self.tree.is_region(region) && self.plan.slots.lanes.of(region).start > 0
            })
            .collect();
        let core = self.core_of(&quote!(#private::held::<#machine, _>(&holder)));
        let Some(&innermost) = regions.first() else { return quote!(#core.active.first) };
        let routine = self.routine(&self.routine_for("leaf_near", innermost), |name| {
            let (are_active, leaves) = (
                regions.iter().map(|&region| self.is_active(region)),
                regions.iter().map(|&region| self.active_leaf(region)),
            );
            let (generics, bounds) = (scopes.machine.declared(), scopes.machine.where_clause());
            quote! {
                fn #name #generics(machine: &#inner) -> #state #bounds {
                    #(if #are_active { #leaves } else)* { machine.active.first }
                }
            }
        });
        quote!(#routine(&#core))
    }

    /// For a call on the wrapper of `home`, or for `new_typed`.
    fn landing(
        &self,
        home: StateId,
        name: &str,
        doc: &str,
        outcome: &Outcome,
        suspects: Option<&str>,
        enums: &mut OutcomeEnums,
    ) -> Landing {
        let (Names { machine, module, .. }, private) = (self.names, &self.private);
        if let [only] = outcome.leaves[..] {
            let (path, machine) = (self.wrapper(only), &self.signatures.machine);
            let checked =
                |names| quote!(#path { __proof: #private::Proof::expect_if_bindings::<#machine>(holder, #names) });
            return Landing { value: suspects.map_or_else(|| self.wrapped(only), checked), path };
        }
        let name = names::with_underscores(name, |name| enums.names.contains(name));
        let (ident, variants) = (names::ident(&name), self.wrapper_variants(&outcome.leaves, &quote!(super)));
        let (path, names) = (quote!(#module::outcome::#ident), outcome.leaves.iter().map(|&leaf| self.variant(leaf)));
        let (visibility, generics) =
            (self.names.visibility_within(2), self.shell_generics(&quote!(super::__link::#machine)));
        enums.names.insert(name);
        enums.part.items.extend(quote! {
            #[doc = #doc]
            #[must_use = "the machine is inside; `match` on this to find its state"]
            #visibility enum #ident #generics { #variants }
        });
        enums.part.impls.extend(self.wrapper_enum_traits(&path, &outcome.leaves, false));
        let widened = quote!(match narrow { #(#path::#names(wrapper) => Self::#names(wrapper),)* });
        enums.part.impls.extend(self.widening(&path, &widened));
        let (leaf, arms) = (self.leaf_near(home), self.wrapping_arms(&path, &outcome.leaves));
        let otherwise = suspects.map_or(quote!(impossible()), |names| quote!(misread(#names)));
        Landing { value: quote!(match #leaf { #arms _ => #private::#otherwise }), path }
    }

    /// The routine that hands an event to the machine in a proof. If `may_reject`, it can hand both back.
    fn send(&self, may_reject: bool) -> Ident {
        self.routine(if may_reject { "try_send" } else { "send" }, |name| {
            let (Names { core, state, holder, .. }, private, leaf) =
                (self.names, &self.private, self.names.fresh("LEAF"));
            let Signatures { scopes, machine, event, parameters, arguments, asyncness, wait, borrowed, .. } =
                &self.signatures;
            let scope =
                scopes.all.with_lifetime(borrowed.as_ref()).with(holder, quote!(#holder: #core::Holds<#machine>));
            let scope = scope.with(&leaf, quote!(const #leaf: #USIZE));
            let (generics, bounds, witness) =
                (scope.declared(), scope.where_clause(), scopes.machine.witness().into_iter());
            let proof = quote!(#private::Proof<#holder, #leaf #(, #witness)*>);
            // The signature knows nothing of a `done` that is owed, so this must not catch up on it.
            let verdict = if self.can_owe_done {
                let (new_queue, first_sight, dispatch) =
                    (&self.signatures.new_queue, self.report_first_sight(), self.dispatch());
                let core = quote!(#private::held_mut::<#machine, _>(&mut holder).__core);
                quote!({ let machine = &mut #core; #first_sight #new_queue #dispatch })
            } else {
                let method = if may_reject { quote!(try_handle) } else { quote!(handle) };
                quote!(<#machine>::#method(#private::held_mut(&mut holder), event, #arguments) #wait)
            };
            let (output, body) = if may_reject {
                let body = quote! {
                    match #verdict {
                        #OK(()) => #OK(holder),
                        #ERR(rejected) => #ERR((#private::Proof::expect::<#machine>(holder), rejected)),
                    }
                };
                (quote!(#RESULT<#holder, (#proof, #core::Rejected<#state, #event>)>), body)
            } else {
                (quote!(#holder), quote!(let _ = #verdict; holder))
            };
            quote! {
                #asyncness fn #name #generics(proof: #proof, event: #event, #parameters) -> #output #bounds {
                    let mut holder = proof.release::<#machine>();
                    #body
                }
            }
        })
    }

    /// `send`, for a call with one outcome. It gives the proof of that.
    fn step(&self) -> Ident {
        self.routine("step", |name| {
            let (Names { core, holder, .. }, private, send) = (self.names, &self.private, self.send(false));
            let Signatures { scopes, machine, event, parameters, arguments, asyncness, wait, borrowed, .. } =
                &self.signatures;
            let mut scope =
                scopes.all.with_lifetime(borrowed.as_ref()).with(holder, quote!(#holder: #core::Holds<#machine>));
            let [before, after] = ["BEFORE", "AFTER"].map(|leaf| {
                let (leaf, witness) = (self.names.fresh(leaf), scopes.machine.witness().into_iter());
                scope = scope.with(&leaf, quote!(const #leaf: #USIZE));
                quote!(#private::Proof<#holder, #leaf #(, #witness)*>)
            });
            let (generics, bounds) = (scope.declared(), scope.where_clause());
            quote! {
                #asyncness fn #name #generics(proof: #before, event: #event, #parameters) -> #after #bounds {
                    #private::Proof::expect::<#machine>(#send(proof, event, #arguments) #wait)
                }
            }
        })
    }

    pub(super) fn method_name(&self, leaf: StateId, event: EventId) -> Ident {
        let is_ours = |name: &str| {
            name == "tick" && self.plan.slots.keeps_time
                || ACCESSORS.iter().any(|(method, ..)| *method == name) && self.data_owner(leaf).is_some()
        };
        let is_another_event =
            |name: &str| self.model.events.iter().any(|other| crate::spelling::snake_case(&other.name) == name);
        let own = crate::spelling::snake_case(&self.model.event(event).name);
        names::snake(&self.model.event(event).name, |name| is_ours(name) || name != own && is_another_event(name))
    }

    fn typed_call(&self, leaf: StateId, id: EventId, outcome: &Outcome, enums: &mut OutcomeEnums) -> TokenStream {
        let (Names { core, holder, .. }, private, signatures) = (self.names, &self.private, &self.signatures);
        let (state_name, event, method) = (&self.tree[leaf].name, self.model.event(id), self.method_name(leaf, id));
        let fields = event.declared.payload.as_ref().map_or(&[][..], |payload| &payload.fields);
        let values = fields.iter().enumerate().map(|(index, field)| match &field.name {
            Some(name) => names::respanned(name),
            None if fields.len() == 1 => names::ident("payload"),
            None => format_ident!("payload_{index}"),
        });
        let (values, types, variant) =
            (values.collect::<Vec<_>>(), fields.iter().map(|field| self.payload_type(field)), self.event_variant(id));
        let value = match &event.declared.payload {
            None => variant,
            Some(payload) if payload.is_named => quote!(#variant { #(#values),* }),
            Some(_) => quote!(#variant(#(#values),*)),
        };
        let enum_doc = format!("Where `{}` can lead from `{state_name}`.", event.name);
        let (enum_name, suspects) = (format!("{state_name}On{}", event.name), self.suspects.of(Some(id)));
        let Landing { path, value: landed } =
            self.landing(leaf, &enum_name, &enum_doc, outcome, suspects.as_deref(), enums);
        let (Signatures { event: event_type, arguments, wait, .. }, landing) =
            (signatures, self.holding(&path, holder));
        let send = self.send(outcome.may_reject || suspects.is_some());

        let sent = quote!(#send(self.__proof, #value, #arguments) #wait);
        let (output, body) = if outcome.may_reject {
            let body = quote! {
                match #sent {
                    #OK(holder) => #OK(#landed),
                    #ERR((__proof, rejected)) => #ERR(#private::rejected_by(Self { __proof }, #state_name, rejected)),
                }
            };
            (quote!(#RESULT<#landing, #core::Rejected<Self, #event_type>>), body)
        } else if let Some(names) = suspects {
            (landing, quote!(let #OK(holder) = #sent else { #private::misread(#names) }; #landed))
        } else if let [only] = outcome.leaves[..] {
            // Large tables are mostly these, and rustc's time goes by the number of calls.
            let (wrapper, step) = (self.wrapper(only), self.step());
            (landing, quote!(#wrapper { __proof: #step(self.__proof, #value, #arguments) #wait }))
        } else {
            (landing, quote!(let holder = #sent; #landed))
        };
        let signature = signatures.event_method(&method, &quote!(self, #(#values: #types,)*), &output);
        let doc = self.docs.typed_call(leaf, id);
        quote!(#[doc = #doc] #[inline] #signature { #body })
    }

    fn typed_tick(&self, leaf: StateId) -> Option<TokenStream> {
        self.plan.slots.keeps_time.then_some(())?;
        let (Names { typed, holder, .. }, private, wrap, leaf) =
            (self.names, &self.private, self.wrap(), self.leaf_near(leaf));
        let Signatures { machine, arguments, wait, .. } = &self.signatures;
        let signature =
            self.signatures.method("tick", &quote!(self, dt: #DURATION,), &self.holding(&quote!(#typed), holder));
        Some(quote! {
            /// Moves time on by `dt`, as the machine's `tick` does.
            #[inline]
            #signature {
                let mut holder = self.__proof.release::<#machine>();
                <#machine>::tick(#private::held_mut(&mut holder), dt, #arguments) #wait;
                #wrap(#leaf, holder)
            }
        })
    }
}
