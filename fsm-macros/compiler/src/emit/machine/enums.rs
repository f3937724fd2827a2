//! The enums of states, groups and events.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};

use super::next;
use crate::emit::common::context::Context;
use crate::emit::common::names::{self, BOOL, Names, OPTION, RESULT, SOME, STR, USIZE};
use crate::emit::common::pieces::{Output, number};
use crate::emit::common::routines::Routines;
use crate::emit::common::table;
use crate::emit::docs::{Docs, documented};
use crate::lean::Lean;
use crate::limits;
use crate::model::{EventId, Namespace};
use crate::syntax::Attributes;

const SUPPLIED: [&str; 10] =
    ["Clone", "Copy", "PartialEq", "Eq", "PartialOrd", "Ord", "Hash", "Debug", "Display", "FromStr"];

pub fn enums(cx: &Context, docs: &Docs, routines: &mut Routines) -> Output {
    let outputs = [
        state_enum(cx, docs, routines),
        group_enum(cx, docs),
        event_enum(cx, docs, routines),
        #[cfg(feature = "defmt")]
        super::defmt::format_impls(cx),
        references(cx),
    ];
    let (items, impls) = outputs.into_iter().map(|output| (output.items, output.impls)).unzip();
    Output { items, impls }
}

/// A part's are only names and payloads.
pub fn enums_of_part(cx: &Context, docs: &Docs) -> Output {
    let outputs = [
        leaf_enum(cx, docs),
        group_enum(cx, docs),
        event_type(cx, docs),
        #[cfg(feature = "defmt")]
        super::defmt::format_impls(cx),
        references(cx),
    ];
    let (items, impls) = outputs.into_iter().map(|output| (output.items, output.impls)).unzip();
    Output { items, impls }
}

/// The derives that the macro supplies for an enum.
fn supplied(cx: &Context, is_plain: bool) -> Vec<&'static str> {
    let saved = ["Serialize", "Deserialize"].into_iter().filter(|_| cx.model.machine.options.serde);
    SUPPLIED.into_iter().filter(|_| is_plain).chain(saved).gather()
}

/// An enum without payloads, with all that such an enum can offer.
fn plain_enum(
    cx: &Context,
    name: &Ident,
    attributes: &TokenStream,
    variants: &[(&Ident, TokenStream)],
    is_numbered_in_order: bool,
) -> Output {
    let (Names { core, visibility, .. }, private) = (cx.names, &cx.names.private);
    let idents: Vec<Ident> = variants.iter().map(|(ident, _)| names::respanned(ident)).gather();
    let texts: Vec<String> = idents.iter().map(crate::spelling::text).gather();
    let (declarations, count, enum_name) =
        (variants.iter().map(|(_, declaration)| declaration), number(variants.len()), name.to_string());
    let list = cx.names.private_item(&format!("{}_NAMES", crate::spelling::snake_case(&enum_name).to_uppercase()));
    let lookup = if is_numbered_in_order && !variants.is_empty() {
        quote!(#list[*self as #USIZE])
    } else {
        quote!(match *self { #(Self::#idents => #texts,)* })
    };
    let formats = [quote!(Debug), quote!(Display)];
    Output {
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

            #[doc(hidden)]
            impl #private::Generated for #name {}
        },
    }
}

fn state_enum(cx: &Context, docs: &Docs, routines: &mut Routines) -> Output {
    let mut output = leaf_enum(cx, docs);
    output.impls.extend(next::next(cx, routines));
    output
}

fn leaf_enum(cx: &Context, docs: &Docs) -> Output {
    let (Names { core, state, machine, .. }, private) = (cx.names, &cx.names.private);
    let variants: Vec<_> = cx
        .tree
        .own_leaves()
        .iter()
        .map(|&leaf| variant(&cx.tree[leaf].ident, &cx.tree[leaf].attributes, "state", &docs.state(leaf)))
        .gather();
    let attributes = documented(
        &cx.model.state_attributes,
        &supplied(cx, true),
        &format!("The states of [`{machine}`] that have no children."),
        "",
    );
    let mut output = plain_enum(cx, state, &attributes, &variants, true);
    let index = if variants.is_empty() { quote!(match self {}) } else { quote!(self as #USIZE) };
    output.impls.extend(quote! {
        #[doc(hidden)]
        impl #private::Leaf for #state {
            #[inline]
            fn index(self) -> #USIZE { #index }
        }

        impl #core::StateSet<Self> for #state {
            #[inline]
            fn contains(self, leaf: Self) -> #BOOL { self == leaf }
        }
    });
    output
}

fn group_enum(cx: &Context, docs: &Docs) -> Output {
    if !cx.model.has_groups() {
        return Output::default();
    }
    let (tree, Names { core, state, group, machine, .. }) = (cx.tree, cx.names);
    let parents = tree
        .ids()
        .filter(|&id| !tree[id].is_leaf())
        .map(|id| (variant(&tree[id].ident, &tree[id].attributes, "parent", &docs.state(id)), vec![id]));
    let tags = cx
        .model
        .tags
        .iter()
        .map(|tag| (variant(&tag.ident, &tag.attributes, "tag", &docs.tag(tag)), tag.members.clone()));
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
    let arms: TokenStream = arms.gather();
    let doc = format!("The parents and tags of [`{machine}`].");
    let mut output = plain_enum(cx, group, &quote!(#[doc = #doc]), &variants, true);
    let (module, private, names) = (&cx.names.module, &cx.names.private, group_names(cx));
    if !cx.model.machine.is_part {
        output.items.extend(quote!(#[allow(unused_imports)] use #module::__link::ParentsAndTags as _;));
        output.impls.extend(quote! {
            impl #module::__link::ParentsAndTags for #state where for<'a> #state: #private::HasParentsOf<#group> {
                #(const #names: Self = Self::ALL[0];)*
            }
        });
    }
    output.impls.extend(quote! {
        impl #core::StateSet<#state> for #group {
            #[inline]
            fn contains(self, leaf: #state) -> #BOOL {
                match self { #arms }
            }

            #[inline]
            fn __group_name(group: Self) -> #OPTION<&'static #STR> { #SOME(Self::name(&group)) }
        }
    });
    output
}

fn group_names(cx: &Context) -> Vec<Ident> {
    cx.model.group_names().map(names::respanned).gather()
}

/// A trait that makes rustc show our message for `HeroState::Alive`. An inherent constant could clash with the user's.
pub fn misplaced_groups(cx: &Context) -> Option<TokenStream> {
    let names = group_names(cx);
    cx.model.has_groups().then(|| quote!(pub trait ParentsAndTags { #(const #names: Self;)* }))
}

fn event_type(cx: &Context, docs: &Docs) -> Output {
    let (Names { event: name, machine, visibility, .. }, private) = (cx.names, &cx.names.private);
    let (events, no_attributes) = (&cx.model.events, Attributes::default());
    let attributes = |is_plain| {
        documented(
            cx.model.event_attributes.as_ref().unwrap_or(&no_attributes),
            &supplied(cx, is_plain),
            &format!("The events of [`{machine}`]."),
            "",
        )
    };
    let variants: Vec<_> =
        cx.model.event_ids().map(|id| (&events[id.0].declared.name, event_declaration(cx, docs, id))).gather();
    let (scope, any_event) = (cx.signatures.event_scope(), &cx.signatures.any_event);
    let head = |head: TokenStream| cx.signatures.scopes.event.impl_of(&quote!(#head #any_event));
    if events.iter().all(|event| event.declared.payload.is_none()) {
        plain_enum(
            cx,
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
            (cx.model.event_ids().map(|event| cx.events.any_payload(event)), events.iter().map(|event| &event.name));
        Output {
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

                #[doc(hidden)]
                #generated {}
            },
        }
    }
}

fn event_enum(cx: &Context, docs: &Docs, routines: &mut Routines) -> Output {
    let (core, any_event, mut output) = (&cx.names.core, &cx.signatures.any_event, event_type(cx, docs));
    let head = cx.signatures.scopes.event.impl_of(&quote!(#core::MachineEvent for #any_event));
    let (active, table) = (cx.states.active_type(), table::table(cx, routines));
    output.impls.extend(quote! {
        #head {
            #[doc(hidden)]
            type Active = #active;
            const TABLE: &'static #core::Table = #table;

            #[inline]
            fn name(&self) -> &'static #STR { Self::name(self) }
        }
    });
    output
}

fn event_declaration(cx: &Context, docs: &Docs, id: EventId) -> TokenStream {
    let (event, declared) = (cx.model.event(id), &cx.model.event(id).declared);
    let (_, mut declaration) = variant(&declared.name, &declared.attributes, "event", &docs.event(id));
    if let Some(payload) = &declared.payload {
        let fields = payload.fields.iter().map(|field| {
            let attributes =
                documented(&field.attributes, &[], &format!("Part of the payload of `{}`.", event.name), "");
            let (label, ty) = (field.name.iter(), cx.events.payload_type(field));
            quote!(#attributes #(#label:)* #ty)
        });
        declaration.extend(if payload.is_named { quote!({ #(#fields),* }) } else { quote!((#(#fields),*)) });
    }
    declaration.extend(declared.discriminant.iter().map(|value| quote!(= #value)));
    declaration
}

/// Ties each name in a row to its variant, so that an editor can go there and rename it.
fn references(cx: &Context) -> Output {
    let (references, scope) = (&cx.model.references, &cx.signatures.scopes.event);
    if references.is_empty() || references.len() > limits::LINKED_NAMES {
        return Output::default();
    }
    let (Names { state, group, event, .. }, any_event) = (cx.names, &cx.signatures.any_event);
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
    let (name, generics, bounds) = (cx.names.private_item("names_in_rows"), scope.declared(), scope.where_clause());
    Output {
        items: TokenStream::new(),
        impls: quote!(#[allow(unreachable_patterns)] const fn #name #generics(#(#parameters),*) #bounds {}),
    }
}

fn variant<'a>(name: &'a Ident, attributes: &Attributes, kind: &str, details: &str) -> (&'a Ident, TokenStream) {
    let mut declaration = documented(attributes, &[], &format!("The {kind} `{name}`."), details);
    name.to_tokens(&mut declaration);
    (name, declaration)
}
