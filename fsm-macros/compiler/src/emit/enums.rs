//! The enums of states, groups and events.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};

use super::docs::documented;
use super::names::{self, BOOL, Names, RESULT, STR, USIZE};
use super::{Emitter, Part, number};
use crate::limits;
use crate::model::{EventId, Namespace};
use crate::syntax::{Attributes, Field};

const SUPPLIED: [&str; 10] =
    ["Clone", "Copy", "PartialEq", "Eq", "PartialOrd", "Ord", "Hash", "Debug", "Display", "FromStr"];

impl Emitter<'_> {
    pub(super) fn enums(&self) -> Part {
        let parts = [self.state_enum(), self.group_enum(), self.event_enum(), self.references()];
        let (items, impls) = parts.into_iter().map(|part| (part.items, part.impls)).unzip();
        Part { items, impls }
    }

    /// The derives that the macro supplies for an enum.
    fn supplied(&self, is_plain: bool) -> Vec<&'static str> {
        let saved = ["Serialize", "Deserialize"].into_iter().filter(|_| self.model.machine.options.serde);
        SUPPLIED.into_iter().filter(|_| is_plain).chain(saved).collect()
    }

    pub(super) fn has_groups(&self) -> bool {
        !self.model.tags.is_empty() || self.tree.leaves.len() + 1 < self.tree.states.len()
    }

    pub(super) fn event_variant(&self, event: EventId) -> TokenStream {
        let (name, variant) = (&self.names.event, names::respanned(&self.model.event(event).declared.name));
        quote!(#name::#variant)
    }

    /// A pattern for `event` with any payload.
    pub(super) fn any_payload(&self, event: EventId) -> TokenStream {
        let variant = self.event_variant(event);
        if self.model.event(event).declared.payload.is_some() { quote!(#variant { .. }) } else { variant }
    }

    /// An enum without payloads, with all that such an enum can offer.
    fn plain_enum(
        &self,
        name: &Ident,
        attributes: &TokenStream,
        variants: &[(&Ident, TokenStream)],
        is_numbered_in_order: bool,
    ) -> Part {
        let (Names { core, visibility, .. }, private) = (self.names, &self.private);
        let idents: Vec<Ident> = variants.iter().map(|(ident, _)| names::respanned(ident)).collect();
        let texts: Vec<String> = idents.iter().map(crate::spelling::text).collect();
        let (declarations, count, enum_name) =
            (variants.iter().map(|(_, declaration)| declaration), number(variants.len()), name.to_string());
        let list = self.names.fresh(&format!("{}_NAMES", crate::spelling::snake_case(&enum_name).to_uppercase()));
        let lookup = if is_numbered_in_order && !variants.is_empty() {
            quote!(#list[*self as #USIZE])
        } else {
            quote!(match *self { #(Self::#idents => #texts,)* })
        };
        let formats = [quote!(Debug), quote!(Display)];
        Part {
            items: quote! {
                #[derive(
                    ::core::clone::Clone, ::core::marker::Copy, ::core::cmp::PartialEq, ::core::cmp::Eq,
                    ::core::cmp::PartialOrd, ::core::cmp::Ord, ::core::hash::Hash,
                )]
                #attributes
                #[allow(dead_code)]
                #visibility enum #name { #(#declarations,)* }
            },
            impls: quote! {
                const #list: &[&#STR] = &[#(#texts),*];

                impl #name {
                    /// Every variant, in declared order.
                    pub const ALL: [Self; #count] = [#(Self::#idents),*];

                    /// The name, as the table spells it.
                    #[inline]
                    #[must_use]
                    pub const fn name(&self) -> &'static #STR { #lookup }
                }

                #(impl ::core::fmt::#formats for #name {
                    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result { f.pad(Self::name(self)) }
                })*

                impl ::core::str::FromStr for #name {
                    type Err = #core::UnknownName;

                    fn from_str(name: &#STR) -> #RESULT<Self, #core::UnknownName> {
                        #private::parse(name, #enum_name, #list, &Self::ALL)
                    }
                }

                impl #private::Generated for #name {}
            },
        }
    }

    fn state_enum(&self) -> Part {
        let (Names { core, state, machine, .. }, private) = (self.names, &self.private);
        let variants: Vec<_> = self
            .tree
            .leaves
            .iter()
            .map(|&leaf| variant(&self.tree[leaf].ident, &self.tree[leaf].attributes, "state", &self.docs.state(leaf)))
            .collect();
        let attributes = documented(
            &self.model.state_attributes,
            &self.supplied(true),
            &format!("The states of [`{machine}`] that have no children."),
            "",
        );
        let mut part = self.plain_enum(state, &attributes, &variants, true);
        let next = self.next();
        part.impls.extend(quote! {
            #next

            impl #private::Leaf for #state {
                #[inline]
                fn index(self) -> #USIZE { self as #USIZE }
            }

            impl #core::StateSet<Self> for #state {
                #[inline]
                fn contains(self, leaf: Self) -> #BOOL { self == leaf }
            }
        });
        part
    }

    fn group_enum(&self) -> Part {
        if !self.has_groups() {
            return Part::default();
        }
        let (tree, Names { core, state, group, machine, .. }) = (self.tree, self.names);
        let parents = tree
            .ids()
            .filter(|&id| !tree[id].is_leaf())
            .map(|id| (variant(&tree[id].ident, &tree[id].attributes, "parent", &self.docs.state(id)), vec![id]));
        let tags = self
            .model
            .tags
            .iter()
            .map(|tag| (variant(&tag.ident, &tag.attributes, "tag", &self.docs.tag(tag)), tag.members.clone()));
        let (variants, members): (Vec<_>, Vec<_>) = parents.chain(tags).unzip();
        let arms = variants.iter().zip(members).map(|((name, _), members)| {
            let name = names::respanned(name);
            let ranges = members.iter().map(|&member| {
                let (first, last) = (number(tree[member].leaves.start), number(tree[member].leaves.end - 1));
                quote!(#first..=#last)
            });
            let contains =
                if members.is_empty() { quote!(false) } else { quote!(::core::matches!(leaf as #USIZE, #(#ranges)|*)) };
            quote!(Self::#name => #contains,)
        });
        let arms: TokenStream = arms.collect();
        let doc = format!("The parents and tags of [`{machine}`].");
        let mut part = self.plain_enum(group, &quote!(#[doc = #doc]), &variants, true);
        part.impls.extend(quote! {
            impl #core::StateSet<#state> for #group {
                #[inline]
                fn contains(self, leaf: #state) -> #BOOL { match self { #arms } }
            }
        });
        part
    }

    fn event_enum(&self) -> Part {
        let (Names { core, event: name, machine, visibility, .. }, private) = (self.names, &self.private);
        let (events, no_attributes) = (&self.model.events, Attributes::default());
        let attributes = |is_plain| {
            documented(
                self.model.event_attributes.as_ref().unwrap_or(&no_attributes),
                &self.supplied(is_plain),
                &format!("The events of [`{machine}`]."),
                "",
            )
        };
        let variants: Vec<_> =
            self.model.event_ids().map(|id| (&events[id.0].declared.name, self.event_declaration(id))).collect();
        let (scope, any_event) = (self.signatures.event_scope(), &self.signatures.any_event);
        let head = |head: TokenStream| self.signatures.scopes.event.impl_of(&quote!(#head #any_event));
        let mut part = if events.iter().all(|event| event.declared.payload.is_none()) {
            self.plain_enum(
                name,
                &attributes(true),
                &variants,
                events.iter().all(|event| event.declared.discriminant.is_none()),
            )
        } else {
            let (attributes, declarations) = (attributes(false), variants.iter().map(|(_, declaration)| declaration));
            let (generics, bounds, inherent, generated) =
                (scope.defined(), scope.where_clause(), head(quote!()), head(quote!(#private::Generated for)));
            let (patterns, texts) =
                (self.model.event_ids().map(|event| self.any_payload(event)), events.iter().map(|event| &event.name));
            Part {
                items: quote! {
                    #attributes
                    #[allow(dead_code)]
                    #visibility enum #name #generics #bounds { #(#declarations,)* }
                },
                impls: quote! {
                    #inherent {
                        /// The name, as the table spells it.
                        #[inline]
                        #[must_use]
                        pub const fn name(&self) -> &'static #STR { match self { #(#patterns => #texts,)* } }
                    }

                    #generated {}
                },
            }
        };
        let (active, table, head) = (self.active_type(), self.table(), head(quote!(#core::MachineEvent for)));
        part.impls.extend(quote! {
            #head {
                type Active = #active;
                const TABLE: &'static #core::Table = #table;

                #[inline]
                fn name(&self) -> &'static #STR { Self::name(self) }
            }
        });
        part
    }

    fn event_declaration(&self, id: EventId) -> TokenStream {
        let (event, declared) = (self.model.event(id), &self.model.event(id).declared);
        let (_, mut declaration) = variant(&declared.name, &declared.attributes, "event", &self.docs.event(id));
        if let Some(payload) = &declared.payload {
            let fields = payload.fields.iter().map(|field| {
                let attributes =
                    documented(&field.attributes, &[], &format!("Part of the payload of `{}`.", event.name), "");
                let (label, ty) = (field.name.iter(), self.payload_type(field));
                quote!(#attributes #(#label:)* #ty)
            });
            declaration.extend(if payload.is_named { quote!({ #(#fields),* }) } else { quote!((#(#fields),*)) });
        }
        declaration.extend(declared.discriminant.iter().map(|value| quote!(= #value)));
        declaration
    }

    pub(super) fn payload_type(&self, field: &Field) -> TokenStream {
        field.ty.with_lifetime(&self.names.lifetime.ident, &self.model.machine.generics)
    }

    /// Ties each name in a row to its variant, so that an editor can go there and rename it.
    fn references(&self) -> Part {
        let (references, scope) = (&self.model.references, &self.signatures.scopes.event);
        if references.is_empty() || references.len() > limits::LINKED_NAMES {
            return Part::default();
        }
        let (Names { state, group, event, .. }, any_event) = (self.names, &self.signatures.any_event);
        let namespaces = [
            (Namespace::State, state, quote!(#state)),
            (Namespace::Group, group, quote!(#group)),
            (Namespace::Event, event, quote!(#any_event)),
        ];
        let parameters = namespaces.into_iter().filter_map(|(namespace, name, ty)| {
            let mut uses = references.iter().filter(|(kind, _)| *kind == namespace).map(|(_, ident)| ident).peekable();
            uses.peek()?;
            Some(quote!((#(#name::#uses { .. } |)* _): &#ty))
        });
        let (name, generics, bounds) = (self.names.fresh("names_in_rows"), scope.declared(), scope.where_clause());
        Part {
            items: TokenStream::new(),
            impls: quote!(#[allow(unreachable_patterns)] const fn #name #generics(#(#parameters),*) #bounds {}),
        }
    }
}

fn variant<'a>(name: &'a Ident, attributes: &Attributes, kind: &str, details: &str) -> (&'a Ident, TokenStream) {
    let mut declaration = documented(attributes, &[], &format!("The {kind} `{name}`."), details);
    name.to_tokens(&mut declaration);
    (name, declaration)
}
