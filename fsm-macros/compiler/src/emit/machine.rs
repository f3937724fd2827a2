//! The runtime machine: its type, its queries and its traits.

use proc_macro2::TokenStream;
use quote::quote;

use super::docs::documented;
use super::generics::Scope;
use super::names::{BOOL, CLONE, ITERATOR, Names, OPTION, STR, USIZE};
use super::storage::{Access, COMPARISONS, has_data};
use super::{Emitter, Part, number};
use crate::model::ROOT;
use crate::spelling;
use crate::syntax::Derives;

impl Emitter<'_> {
    pub(super) fn machine(&self, is_broken: bool) -> Part {
        let (Names { core, visibility, declared, error_type, .. }, private) = (self.names, &self.private);
        let (scope, derives) = (&self.signatures.scopes.machine, self.supplied_derives());
        // Each of these is supplied, or has been reported.
        let mut taken = vec!["Debug", "Default", "Serialize", "Deserialize", "PartialOrd", "Ord"];
        taken.extend(
            derives.iter().flat_map(|_| COMPARISONS).chain(self.model.machine.options.inspect.then_some("Copy")),
        );
        let attributes = documented(&self.model.machine.attributes, &taken, "A state machine.", &self.docs.machine());
        let methods = [
            Some(self.start_methods()),
            Some(self.event_methods()),
            self.time_methods(),
            Some(self.queries()),
            self.data_methods(),
            self.history_methods(),
            self.force_methods(),
            self.inspect_methods(),
        ];
        let (table, traits, debug, default) =
            (self.table(), self.machine_traits(), self.debug_impl(), self.default_impl());
        let svg = self.model.machine.options.svg.then(|| {
            let svg = self.docs.standalone_svg();
            quote!(#[doc = "The diagram, as the text of an SVG file."] pub const SVG: &'static #STR = #svg;)
        });
        // A row that was left out may have been the reason for a method.
        let any_method =
            is_broken.then(|| self.deref_impl(scope, &self.signatures.machine, &quote!(#error_type), &quote!(loop {})));
        let contents = if self.is_packed() { quote!(#private::Offset) } else { self.signatures.inner.clone() };
        let (generics, bounds, head) = (scope.defined(), scope.where_clause(), self.signatures.machine_impl(&quote!()));
        Part {
            items: quote! {
                #derives
                #attributes
                #[allow(dead_code)]
                #visibility struct #declared #generics #bounds { __core: #contents }
            },
            impls: quote! {
                #head {
                    /// The states, events and rows, to read at run time.
                    pub const TABLE: &'static #core::Table = #table;
                    #svg
                    #(#methods)*
                }
                #default
                #traits
                #debug
                #any_method
            },
        }
    }

    /// Binds `machine` in a method.
    pub(super) fn open_core(&self, access: Access) -> TokenStream {
        let (private, borrow, core) = (&self.private, access.borrow(), self.core_of(&quote!(self)));
        let check = self.can_be_poisoned.then(|| quote!(if machine.poisoned { #private::poisoned() }));
        quote!(let machine = #borrow #core; #check)
    }

    /// The `use<…>` of an iterator that a method returns.
    pub(super) fn captures(&self, borrows_self: bool) -> TokenStream {
        let (lifetime, generics) = (borrows_self.then(|| quote!('_,)), self.signatures.scopes.machine.each_argument());
        quote!(use<#lifetime #(#generics),*>)
    }

    pub(super) fn deref_impl(
        &self,
        scope: &Scope,
        ty: &TokenStream,
        target: &TokenStream,
        body: &TokenStream,
    ) -> TokenStream {
        let head = scope.impl_of(&quote!(::core::ops::Deref for #ty));
        quote! {
            #head {
                type Target = #target;
                #[inline]
                fn deref(&self) -> &#target { #body }
            }
        }
    }

    fn queries(&self) -> TokenStream {
        let (Names { core, state, group, .. }, private, shared) =
            (self.names, &self.private, self.open_core(Access::Shared));
        let (is_finished, is_poisoned) =
            (self.is_done(ROOT), if self.can_be_poisoned { quote!(self.__core.poisoned) } else { quote!(false) });
        let [owned, borrowing] = [false, true].map(|borrows_self| self.captures(borrows_self));
        let state_in = self.has_groups().then(|| {
            quote! {
                /// The first active leaf in a parent or tag, if there is one.
                #[inline]
                #[must_use]
                pub fn state_in(&self, group: #group) -> #OPTION<#state> { #shared machine.active.first_in(group) }
            }
        });
        let stack = self.saved_leaves().map(|leaves| {
            quote! {
                /// The leaves that `push` has saved, newest first.
                pub fn stack(&self) -> impl #ITERATOR<Item = #state> + #CLONE + #borrowing { #shared #leaves }
            }
        });
        quote! {
            /// The active leaf; with regions, that of the first region.
            #[doc(alias("current", "current_state", "get_state"))]
            #[inline]
            #[must_use]
            pub const fn state(&self) -> #state { #shared machine.active.first }

            /// All active leaves, in declared order.
            #[inline]
            pub fn active_states(&self) -> impl #ITERATOR<Item = #state> + #CLONE + #owned {
                #shared
                machine.active.leaves()
            }

            /// Whether a leaf, a parent or a member of a tag is active.
            #[inline]
            #[must_use]
            pub fn is_in(&self, states: impl #core::StateSet<#state>) -> #BOOL {
                #shared
                machine.active.first_in(states).is_some()
            }

            #state_in

            /// The names of the events that have a row from the active states, whatever its guard.
            pub fn event_names(&self) -> impl #ITERATOR<Item = &'static #STR> + #CLONE + #owned {
                #shared
                #private::event_names(Self::TABLE, machine.active)
            }

            #stack

            /// Whether it has reached a top-level final state, where it ignores events and ticks.
            #[inline]
            #[must_use]
            pub fn is_finished(&self) -> #BOOL { #shared #is_finished }

            /// Whether a panic interrupted a transition. Any other use of a poisoned machine panics.
            #[inline]
            #[must_use]
            pub const fn is_poisoned(&self) -> #BOOL { #is_poisoned }
        }
    }

    fn machine_traits(&self) -> TokenStream {
        let (Names { core, state, .. }, private) = (self.names, &self.private);
        let heads = [quote!(#private::Generated for), quote!(#core::StateMachine for)];
        let [generated, state_machine] = heads.map(|head| self.signatures.machine_impl(&head));
        quote! {
            #generated {}
            #state_machine {
                type State = #state;
                const TABLE: &'static #core::Table = Self::TABLE;

                #[inline]
                fn state(&self) -> #state { Self::state(self) }
                #[inline]
                fn active_states(&self) -> impl #ITERATOR<Item = #state> + #CLONE { Self::active_states(self) }
                fn event_names(&self) -> impl #ITERATOR<Item = &'static #STR> + #CLONE { Self::event_names(self) }
                #[inline]
                fn is_finished(&self) -> #BOOL { Self::is_finished(self) }
                #[inline]
                fn is_poisoned(&self) -> #BOOL { Self::is_poisoned(self) }
            }
        }
    }

    /// Written out, since a derive would show the private layout.
    fn debug_impl(&self) -> Option<TokenStream> {
        let (tree, slots, private, machine) = (self.tree, &self.plan.slots, &self.private, &self.names.machine);
        let condition = if has_data(self.plan) {
            Derives::of(&self.model.machine.attributes).condition_of("Debug")?
        } else {
            quote!()
        };
        let name = spelling::text(machine);
        // A second panic, while reporting the first, would hide it.
        let poisoned = self.can_be_poisoned.then(|| {
            quote!(if machine.poisoned {
                return fields.field("poisoned", &true).finish();
            })
        });
        let states = if tree.has_regions {
            quote!("states", &#private::list(machine.active.leaves()))
        } else {
            quote!("state", &machine.active.first)
        };
        let data = self.each_active_datum(ROOT, Access::Shared, &|datum, value| {
            let (name, mut value_name) = (spelling::text(&datum.name), super::names::ident("value"));
            value_name.set_span(datum.ty.place.start);
            quote!(let #value_name = #value; fields.field(#name, #value_name);)
        });
        let time = slots.keeps_time.then(|| quote!(machine.time.debug_fields(&mut fields);));
        let stack = self.saved_leaves().map(|leaves| quote!(fields.field("stack", &#private::list(#leaves));));
        let remembered = slots.remembering.iter().enumerate().map(|(index, &parent)| {
            let (label, index, children) = (
                format!("history {}", tree[parent].name),
                number(index),
                tree[parent].children.iter().map(|&child| &tree[child].name),
            );
            let child = quote!([#(#children),*][machine.last_child[#index] as #USIZE]);
            quote!(fields.field(#label, &::core::format_args!("{}", #child));)
        });
        let recent = self.model.machine.options.history.map(|_| quote!(fields.field("history", &machine.recent);));
        let (scope, ty, core) =
            (&self.signatures.scopes.machine, &self.signatures.machine, self.core_of(&quote!(self)));
        let shown = scope.types().filter(|_| has_data(self.plan)).map(|ty| quote!(#ty: ::core::fmt::Debug));
        let head = scope.clone().requiring(shown).impl_of(&quote!(::core::fmt::Debug for #ty));
        Some(quote! {
            #condition
            #head {
                fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    let (machine, mut fields) = (&#core, f.debug_struct(#name));
                    #poisoned
                    fields.field(#states);
                    #data
                    #time
                    #stack
                    #(#remembered)*
                    #recent
                    fields.finish()
                }
            }
        })
    }
}
