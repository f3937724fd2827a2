//! The typed wrappers, and the enum of them.
//!
//! Their module holds only shells. The impls stand outside it, where they can name the user's
//! types even inside a function.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};

use super::generics::Scope;
use super::names::{BOOL, FROM, Names, RESULT, USIZE};
use super::storage::Access;
use super::{Emitter, Part, number};
use crate::model::StateId;
use crate::plan::outcomes::Outcomes;

impl Emitter<'_> {
    pub(super) fn typed(&self, outcomes: Option<&Outcomes>) -> Part {
        let (Names { visibility, machine, module, typed, holder, .. }, private) = (self.names, &self.private);
        let (leaves, is_broken, shell_visibility) =
            (&self.tree.leaves, outcomes.is_none(), self.names.visibility_within(1));
        let generics = self.shell_generics(&quote!(__link::#machine));
        let witness: Vec<TokenStream> = self.signatures.scopes.machine.witness().into_iter().collect();
        let shells = leaves.iter().map(|&leaf| {
            let (name, index, doc) =
                (self.variant(leaf), number(self.tree[leaf].leaves.start), self.docs.wrapper(leaf));
            quote! {
                #[doc = #doc]
                #shell_visibility struct #name #generics {
                    pub(super) __proof: #private::Proof<#holder, #index #(, #witness)*>,
                }
            }
        });
        let Part { items: enums, impls: calls } = self.typed_calls(outcomes);
        let outcome_module = if is_broken {
            Some(quote!(
                pub type outcome = <() as __link::__Broken>::Error;
            ))
        } else {
            let doc = "What a typed call returns where the table allows several outcomes.";
            (!enums.is_empty()).then(|| quote!(#[doc = #doc] pub mod outcome { #enums }))
        };
        let (data, Part { items: link, impls: link_impl }) = (self.data_module(), self.link(is_broken));
        let module_doc = format!("One typed wrapper for each state of [`{machine}`].");
        let typed_doc = format!("A [`{machine}`] as the typed wrapper of its state.");
        let (typed_generics, variants) =
            (self.shell_generics(&quote!(#machine)), self.wrapper_variants(leaves, &quote!(#module)));
        let wrappers = leaves.iter().map(|&leaf| self.wrapper_traits(leaf, is_broken));
        let (provable, typed_traits) =
            (self.provable_impl(), self.wrapper_enum_traits(&quote!(#typed), leaves, is_broken));
        Part {
            items: quote! {
                #[doc = #module_doc]
                #visibility mod #module { #(#shells)* #outcome_module #data #link }

                #[doc = #typed_doc]
                #visibility enum #typed #typed_generics { #variants }
            },
            impls: quote!(#link_impl #provable #calls #(#wrappers)* #typed_traits),
        }
    }

    /// Lets the module name the machine, through a trait that is implemented outside it.
    fn link(&self, is_broken: bool) -> Part {
        let (Names { machine, module, error_type, .. }, scope) = (self.names, &self.signatures.scopes.machine);
        let (visibility, ty, arguments) =
            (self.names.visibility_within(2), &self.signatures.machine, scope.arguments());
        let (generics, alias_generics, phantom) =
            (scope.unbounded().declared(), scope.bare().declared(), scope.phantom());
        let head = scope.impl_of(&quote!(#module::__link::__Link for #module::__link::__Marker #arguments));
        let broken = is_broken.then(|| {
            quote!(
                pub trait __Broken {
                    type Error;
                }
            )
        });
        let broken_impl =
            is_broken.then(|| quote!(impl #module::__link::__Broken for () { type Error = #error_type; }));
        Part {
            items: quote! {
                #[doc(hidden)]
                pub mod __link {
                    pub trait __Link { type Machine; }
                    #visibility struct __Marker #generics(#phantom);
                    pub type #machine #alias_generics = <__Marker #arguments as __Link>::Machine;
                    #broken
                }
            },
            impls: quote!(#head { type Machine = #ty; } #broken_impl),
        }
    }

    /// The generics in the definition of a wrapper, or of an enum of them. `machine` is the machine's path from there.
    pub(super) fn shell_generics(&self, machine: &TokenStream) -> TokenStream {
        let (scope, holder) = (&self.signatures.scopes.machine, &self.names.holder);
        let arguments = scope.arguments();
        scope.unbounded().with(holder, quote!(#holder = #machine #arguments)).declared()
    }

    pub(super) fn wrapper(&self, leaf: StateId) -> TokenStream {
        let (module, name) = (&self.names.module, self.variant(leaf));
        quote!(#module::#name)
    }

    /// The type at `path`, a wrapper or an enum of them, around `held`.
    pub(super) fn holding(&self, path: &TokenStream, held: &impl ToTokens) -> TokenStream {
        let arguments = self.signatures.scopes.machine.arguments_and(held);
        quote!(#path #arguments)
    }

    /// The machine's generics, and `M: Holds<Hero>`.
    pub(super) fn holder_scope(&self) -> Scope {
        let (Names { core, holder, .. }, machine) = (self.names, &self.signatures.machine);
        self.signatures.scopes.machine.with(holder, quote!(#holder: #core::Holds<#machine>))
    }

    /// The same, where `M` may be anything.
    pub(super) fn any_holder_scope(&self) -> Scope {
        self.signatures.scopes.machine.with(&self.names.holder, self.names.holder.to_token_stream())
    }

    pub(super) fn wrapper_variants(&self, leaves: &[StateId], module: &TokenStream) -> TokenStream {
        let variants = leaves.iter().map(|&leaf| {
            let (name, doc) = (self.variant(leaf), format!("`{}` is active.", self.tree[leaf].name));
            let wrapper = self.holding(&quote!(#module::#name), &self.names.holder);
            quote!(#[doc = #doc] #name(#wrapper),)
        });
        variants.collect()
    }

    fn provable_impl(&self) -> TokenStream {
        let (state, private, open) = (&self.names.state, &self.private, self.open_core(Access::Shared));
        let reaffirm = (!self.tree.has_regions).then(|| self.store_leaf(&quote!(#state::ALL[leaf])));
        let head = self.signatures.machine_impl(&quote!(#private::Provable for));
        quote! {
            #head {
                #[inline]
                fn leaf_is_active(&self, leaf: #USIZE) -> #BOOL {
                    #open
                    #private::ActiveLeaves::any_among(&machine.active, leaf..leaf + 1)
                }
                #[inline]
                fn reaffirm(&mut self, leaf: #USIZE) { #reaffirm }
            }
        }
    }

    /// The machine and `&mut` to it, each with the generics that an impl for it needs.
    fn holders(&self) -> [(Scope, TokenStream); 2] {
        let (lifetime, machine, scope) =
            (&self.names.lifetime, &self.signatures.machine, &self.signatures.scopes.machine);
        [(scope.clone(), quote!(#machine)), (scope.with_lifetime(Some(lifetime)), quote!(&#lifetime mut #machine))]
    }

    /// `Deref` to the machine, `Debug`, and `From` for the holder. `release` turns `typed` into that.
    fn shared_traits(
        &self,
        path: &TokenStream,
        [deref, name, release]: [TokenStream; 3],
        is_broken: bool,
    ) -> TokenStream {
        let Names { holder, error_type, .. } = self.names;
        let (target, deref) =
            if is_broken { (quote!(#error_type), quote!(loop {})) } else { (self.signatures.machine.clone(), deref) };
        let ty = self.holding(path, holder);
        let deref = self.deref_impl(&self.holder_scope(), &ty, &target, &deref);
        let debug = self.any_holder_scope().impl_of(&quote!(::core::fmt::Debug for #ty));
        let from = self.holders().map(|(scope, held)| {
            let ty = self.holding(path, &held);
            let head = scope.impl_of(&quote!(#FROM<#ty> for #held));
            quote!(#head { #[inline] fn from(typed: #ty) -> Self { #release } })
        });
        quote! {
            #deref
            #debug {
                fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result { f.pad(#name) }
            }
            #(#from)*
        }
    }

    /// `From` the type at `path` for the enum of all wrappers. `body` converts `narrow`.
    pub(super) fn widening(&self, path: &TokenStream, body: &TokenStream) -> TokenStream {
        let Names { typed, holder, .. } = self.names;
        let (narrow, wide) = (self.holding(path, holder), self.holding(&quote!(#typed), holder));
        let head = self.any_holder_scope().impl_of(&quote!(#FROM<#narrow> for #wide));
        quote!(#head { #[inline] fn from(narrow: #narrow) -> Self { #body } })
    }

    fn wrapper_traits(&self, leaf: StateId, is_broken: bool) -> TokenStream {
        let (machine, private) = (&self.signatures.machine, &self.private);
        let (wrapper, variant, name) = (self.wrapper(leaf), self.variant(leaf), &self.tree[leaf].name);
        let bodies = [quote!(self.__proof.machine()), quote!(#name), quote!(typed.__proof.release::<#machine>())];
        let shared = self.shared_traits(&wrapper, bodies, is_broken);
        let try_from = self.holders().map(|(scope, held)| {
            let ty = self.holding(&wrapper, &held);
            let head = scope.impl_of(&quote!(::core::convert::TryFrom<#held> for #ty));
            quote! {
                #head {
                    type Error = #held;
                    #[inline]
                    fn try_from(machine: #held) -> #RESULT<Self, #held> {
                        #RESULT::Ok(Self { __proof: #private::Proof::check::<#machine>(machine)? })
                    }
                }
            }
        });
        let widening = self.widening(&wrapper, &quote!(Self::#variant(narrow)));
        quote!(#shared #(#try_from)* #widening)
    }

    /// The traits of an enum with a variant for each of `leaves`.
    pub(super) fn wrapper_enum_traits(&self, path: &TokenStream, leaves: &[StateId], is_broken: bool) -> TokenStream {
        let machine = &self.signatures.machine;
        let (variants, names): (Vec<Ident>, Vec<&String>) =
            leaves.iter().map(|&leaf| (self.variant(leaf), &self.tree[leaf].name)).unzip();
        let bodies = [
            quote!(match self { #(Self::#variants(wrapper) => wrapper.__proof.machine(),)* }),
            quote!(match self { #(Self::#variants(_) => #names,)* }),
            quote!(match typed { #(#path::#variants(wrapper) => wrapper.__proof.release::<#machine>(),)* }),
        ];
        self.shared_traits(path, bodies, is_broken)
    }
}
