//! `Serialize` and `Deserialize`, for the option `serde`. The format itself is in `fsm-core`.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::generics::{self, Scope};
use super::names::{self, ITERATOR, NONE, OK, OPTION, RESULT, SOME, STR, U16, USIZE};
use super::storage::Access;
use super::walk::Walker;
use super::{Emitter, Part, number};
use crate::model::{EventId, StateId};
use crate::ordered::Set;
use crate::spelling;
use crate::syntax::Type;

/// `(a, (b, ()))`, as a value, a type or a pattern.
pub(super) fn nested(items: &[impl ToTokens]) -> TokenStream {
    items.iter().rev().fold(quote!(()), |rest, item| quote!((#item, #rest)))
}

pub(super) struct Saves<'a> {
    pub emitter: &'a Emitter<'a>,
    /// `fsm_core::__private::save`.
    pub save: TokenStream,
    pub de: syn::Lifetime,
    /// The type parameter for a serializer or a deserializer.
    format: Ident,
}

impl Emitter<'_> {
    pub(super) fn saves(&self) -> Part {
        if !self.model.machine.options.serde {
            return Part::default();
        }
        let (private, de) =
            (&self.private, syn::Lifetime { apostrophe: Span::call_site(), ident: self.names.fresh("de") });
        let saves = Saves { emitter: self, save: quote!(#private::save), de, format: self.names.fresh("Format") };
        let leaves = self.tree.leaves.iter().copied();
        let groups = self.has_groups().then(|| {
            let (parents, tags) =
                (self.tree.ids().filter(|&state| !self.tree[state].is_leaf()), self.model.tags.iter());
            saves.names(&self.names.group, parents, tags.map(|tag| &tag.ident))
        });
        let parts =
            [saves.names(&self.names.state, leaves, [].into_iter()), saves.events(), saves.saving(), saves.loading()];
        let check = saves.data_check();
        Part { items: TokenStream::new(), impls: quote!(#(#parts)* #groups #check) }
    }
}

impl Saves<'_> {
    /// `body` writes `self` to `to`.
    fn serialize(&self, scope: &Scope, ty: &TokenStream, body: &TokenStream) -> TokenStream {
        let Self { save, format, .. } = self;
        let head = scope.impl_of(&quote!(#save::Serialize for #ty));
        let output = quote!(#RESULT<#format::Ok, #format::Error>);
        quote!(#head { fn serialize<#format: #save::Serializer>(&self, to: #format) -> #output { #body } })
    }

    /// The signature of a function whose last parameter is the deserializer `from`.
    pub(super) fn reader(&self, name: &str, parameters: &TokenStream, output: &TokenStream) -> TokenStream {
        let (Self { save, de, format, .. }, name) = (self, names::ident(name));
        let output = quote!(#RESULT<#output, #format::Error>);
        quote!(fn #name<#format: #save::Deserializer<#de>>(#parameters from: #format) -> #output)
    }

    pub(super) fn deserialize(&self, scope: &Scope, ty: &TokenStream, body: &TokenStream) -> TokenStream {
        let Self { save, de, .. } = self;
        let head = scope.with_lifetime(Some(de)).impl_of(&quote!(#save::Deserialize<#de> for #ty));
        let signature = self.reader("deserialize", &quote!(), &quote!(Self));
        quote!(#head { #signature { #body } })
    }

    fn names<'i>(
        &self,
        ty: &Ident,
        states: impl Iterator<Item = StateId>,
        tags: impl Iterator<Item = &'i Ident>,
    ) -> TokenStream {
        let (save, tree, ty) = (&self.save, self.emitter.tree, quote!(#ty));
        let states = states.map(|state| &tree[state]).flat_map(|state| {
            let aliases = state.attributes.aliases.iter().map(|(alias, _)| alias.clone());
            aliases.chain([state.name.clone()]).map(|name| (name, names::respanned(&state.ident)))
        });
        let (texts, variants): (Vec<_>, Vec<_>) =
            states.chain(tags.map(|tag| (spelling::text(tag), names::respanned(tag)))).unzip();
        let serialize = self.serialize(&Scope::default(), &ty, &quote!(to.serialize_str(Self::name(self))));
        let deserialize = self.deserialize(&Scope::default(), &ty, &quote!(#save::load_name(from)));
        let (de, signature) = (&self.de, self.reader("with_payload", &quote!(index: #USIZE,), &quote!(Self)));
        quote! {
            #serialize
            #deserialize
            impl #save::Variants for #ty {
                const NAMES: &'static [&'static #STR] = &[#(#texts),*];
                fn variant_name(&self) -> &'static #STR { Self::name(self) }
            }
            impl<#de> #save::LoadVariant<#de> for #ty { #signature { #OK([#(Self::#variants),*][index]) } }
        }
    }

    /// A payload that cannot be saved takes only these impls away, since a machine's save has no events.
    fn events(&self) -> TokenStream {
        let (Self { emitter, save, de, .. }, signatures) = (self, &self.emitter.signatures);
        let fields =
            emitter.model.events.iter().flat_map(|event| &event.declared.payload).flat_map(|payload| &payload.fields);
        let types: Vec<TokenStream> = fields.map(|field| emitter.payload_type(field)).collect();
        // Under `for`, rustc does not refuse a bound that can never hold.
        let saving = signatures.event_scope().requiring(types.iter().map(|ty| quote!(for<#de> #ty: #save::Serialize)));
        let loading = signatures.event_scope().requiring(types.iter().map(|ty| quote!(#ty: #save::Deserialize<#de>)));
        let (saved, loaded): (Vec<_>, Vec<_>) = emitter.model.event_ids().map(|event| self.event_arms(event)).unzip();
        let (ty, texts) = (&signatures.event, emitter.model.events.iter().map(|event| &event.name));
        let serialize = self.serialize(&saving, ty, &quote!(match *self { #(#saved)* }));
        let deserialize = self.deserialize(&loading, ty, &quote!(#save::load_event(from)));
        let head = loading.with_lifetime(Some(de)).impl_of(&quote!(#save::LoadVariant<#de> for #ty));
        let (signature, private) =
            (self.reader("with_payload", &quote!(index: #USIZE,), &quote!(Self)), &emitter.private);
        let variants = signatures.event_scope().impl_of(&quote!(#save::Variants for #ty));
        let with_payload =
            emitter.model.event_ids().filter(|&event| emitter.model.event(event).declared.payload.is_some());
        let with_payload = with_payload.map(|event| number(event.0));
        quote! {
            #serialize
            #deserialize
            #variants {
                const NAMES: &'static [&'static #STR] = &[#(#texts),*];
                const WITH_PAYLOAD: &'static [#USIZE] = &[#(#with_payload),*];
                fn variant_name(&self) -> &'static #STR { Self::name(self) }
            }
            #head { #signature { match index { #(#loaded)* _ => #private::impossible() } } }
        }
    }

    fn event_arms(&self, id: EventId) -> (TokenStream, TokenStream) {
        let (save, event, index) = (&self.save, self.emitter.model.event(id), number(id.0));
        let (name, variant) = (&event.name, self.emitter.event_variant(id));
        let Some(payload) = &event.declared.payload else {
            return (
                quote!(#variant => #save::save_event(#name, #NONE::<()>, to),),
                quote!(#index => <() as #save::Deserialize>::deserialize(from).map(|()| #variant),),
            );
        };
        let parts: Vec<Ident> = (0..payload.fields.len()).map(|index| format_ident!("part_{index}")).collect();
        let list = nested(&parts);
        if !payload.is_named {
            let (read, pattern) = if parts.len() > 1 {
                (quote!(load_tuple), list)
            } else {
                (quote!(Deserialize::deserialize), quote!((#(#parts),*)))
            };
            return (
                quote!(#variant(#(ref #parts),*) => #save::save_event(#name, #SOME((#(#parts),*)), to),),
                quote!(#index => #save::#read(from).map(|#pattern| #variant(#(#parts),*)),),
            );
        }
        let labels: Vec<Ident> = payload.fields.iter().flat_map(|field| &field.name).map(names::respanned).collect();
        let texts: Vec<String> = labels.iter().map(spelling::text).collect();
        let types = nested(&vec![quote!(#OPTION<_>); parts.len()]);
        (
            quote! {
                #variant { #(#labels: ref #parts),* } =>
                    #save::save_event(#name, #SOME(#save::Named(&[#(#texts),*], #list)), to),
            },
            quote! {
                #index => {
                    let #list: #types = #save::load_fields(&[#(#texts),*], from)?;
                    #OK(#variant { #(#labels: #parts.ok_or_else(|| #save::missing(#name, #texts))?),* })
                }
            },
        )
    }

    /// Each type of data, once.
    fn data_types(&self) -> impl Iterator<Item = &Type> {
        let (mut seen, states) = (Set::new(), self.emitter.tree.states.iter());
        states.flat_map(|state| &state.data).map(|datum| &datum.ty).filter(move |ty| seen.insert(ty.text()))
    }

    /// A type that cannot be saved fails only this check, since the impls have it as a bound.
    fn data_check(&self) -> Option<TokenStream> {
        let (names, generics) = (self.emitter.names, &self.emitter.model.machine.generics);
        let ([check, any], core) = (["saved", "T"].map(|name| names.fresh(name)), &names.core);
        let types: Vec<&Type> =
            self.data_types().filter(|ty| generics::mentioned(generics, &quote!(#ty)).is_empty()).collect();
        (!types.is_empty()).then(|| {
            quote! {
                const _: () = {
                    const fn #check<#any: #core::Savable>() {}
                    #(#check::<#types>();)*
                };
            }
        })
    }

    pub(super) fn bounded(&self, binder: &TokenStream, bound: &TokenStream) -> Scope {
        self.emitter
            .signatures
            .scopes
            .machine
            .clone()
            .requiring(self.data_types().map(|ty| quote!(#binder #ty: #bound)))
    }

    fn saving(&self) -> TokenStream {
        let Self { emitter, save, format, de } = self;
        let (private, signatures, scope) =
            (&emitter.private, &emitter.signatures, self.bounded(&quote!(for<#de>), &quote!(#save::Serialize)));
        let output = quote!(#RESULT<(), #format::Error>);
        let walk = emitter.walk(&Walker {
            verb: "write",
            scope: scope.with(format, quote!(#format: #save::Sink)),
            sink: &quote!(#format),
            output: &output,
            data: &nested,
        });
        let (inner, shape, open) = (&signatures.inner, emitter.shape(), emitter.open_core(Access::Shared));
        let last_child = if emitter.plan.slots.remembering.is_empty() { quote!(&[]) } else { quote!(&self.last_child) };
        let history = match emitter.model.machine.options.history {
            Some(_) => quote!(#ITERATOR::map(#ITERATOR::rev(self.recent.iter()), |leaf| leaf.name())),
            None => quote!(::core::iter::empty()),
        };
        let owes_done = emitter.owes_done_method();
        let head = scope.impl_of(&quote!(#save::Save for #inner));
        let serialize = self.serialize(&scope, &signatures.machine, &quote!(#open #save::save(machine, to)));
        quote! {
            #serialize
            #head {
                const SHAPE: #private::Shape = #shape;
                fn walk<#format: #save::Sink>(&self, sink: &mut #format) -> #output { #walk }
                #owes_done
                fn last_child(&self) -> &[#U16] { #last_child }
                fn history(&self) -> impl ::core::iter::ExactSizeIterator<Item = &'static #STR> { #history }
            }
        }
    }
}
