//! A part's parameters, as its functions take them.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};

use crate::emit::common::context::Context;
use crate::emit::common::generics::{Scope, mentioned};
use crate::emit::common::pieces::Access;
use crate::emit::machine::inputs::{self, Inputs};
use crate::emit::machine::part_arguments;
use crate::emit::machine::places::Variable;
use crate::emit::machine::scope::{self, Wanted};
use crate::lean::Lean;
use crate::model::StateId;
use crate::rust::{Type, tokens};
use crate::syntax::Parameter;

pub struct Parameters {
    /// The part's generics, with one for each `impl Trait`, since the type of a closure cannot have those.
    pub scope: Scope,
    /// Each type as written, and with `&` for `&mut`.
    types: Vec<[TokenStream; 2]>,
}

impl Parameters {
    pub fn new(cx: &Context) -> Self {
        let (mut scope, mut count) = (cx.signatures.scopes.all.clone(), 0_usize);
        let types = cx.model.machine.parameters.iter().map(|parameter| {
            let ty = parameter.ty.with_named_impls(&mut |bounds| {
                count += 1;
                let name = cx.names.fresh(&format!("Given{count}"));
                scope = scope.with(&name, quote!(#name: #bounds));
                name
            });
            let narrowed =
                Type::parse(&tokens::list(ty.clone()), parameter.ty.place).map_or(ty.clone(), |it| it.narrowed);
            [ty, narrowed]
        });
        let types = types.gather();
        Self { scope, types }
    }

    /// Each as a pattern and a type. `special` can give a parameter another type.
    pub fn declare(
        &self,
        inputs: &Inputs,
        access: Access,
        special: &dyn Fn(&Parameter) -> Option<TokenStream>,
    ) -> Vec<[TokenStream; 2]> {
        let parameters = inputs.parameters.iter().map(|&(index, parameter)| {
            let ty =
                special(parameter).unwrap_or_else(|| self.types[index][usize::from(access == Access::Shared)].clone());
            [parameter.name.to_token_stream(), ty]
        });
        let data = inputs.data.iter().filter_map(|input| {
            let Variable::Datum(_, datum) = input.variable else { return None };
            let (name, ty, borrow) = (&datum.name, &datum.ty, access.borrow());
            Some(if input.is_owned { [quote!(mut #name), quote!(#ty)] } else { [quote!(#name), quote!(#borrow #ty)] })
        });
        parameters.chain(data).gather()
    }

    /// Declares, with no value, what code in `source` could name and does not take. An editor completes only the
    /// variables that are in scope, and rustc suggests only those for a typo.
    pub fn not_taken(&self, cx: &Context, inputs: &Inputs, source: StateId, access: Access) -> Option<TokenStream> {
        let (part, mut others) = (&cx.model.machine, inputs.complement(cx, source));
        // Only a signature implies that one lifetime of a type outlives another.
        let needs_no_bound = |Parameter { ty, .. }: &Parameter| mentioned(&part.generics, &quote!(#ty)).len() < 2;
        others.parameters.retain(|(_, it)| !inputs::is_generic(part, it) && needs_no_bound(it));
        let (names, types): (Vec<_>, Vec<_>) =
            self.declare(&others, access, &|_| None).into_iter().map(|[name, ty]| (name, ty)).unzip();
        let quiet = quote!(#[allow(unused_variables, clippy::borrowed_box)]);
        (!names.is_empty()).then(|| quote!(#quiet let (#(#names,)*): (#(#types,)*);))
    }

    /// Those that check a host's arguments, and those that check the part's own.
    pub fn functions(&self, cx: &Context) -> TokenStream {
        let (part, mut functions) = (&cx.model.machine, TokenStream::new());
        for (index, parameter @ Parameter { name, ty }) in part.parameters.iter().enumerate() {
            if !inputs::is_generic(part, parameter) {
                // rustc shows where a function is defined that has got the wrong argument.
                let ([mut hands_on, takes], generic) = (inputs::argument_names(index), cx.names.fresh("T"));
                hands_on.set_span(hands_on.span().located_at(name.span()));
                let value = quote_spanned!(ty.place.end=> #name: #generic);
                let lifetimes = Scope::needed_by(&part.generics, &quote!(#ty)).declared();
                functions.extend(quote! {
                    #[inline(always)]
                    pub fn #hands_on<#generic>(_: fn(#generic), #value) -> #generic { #name }
                    #[inline(always)]
                    #[allow(clippy::ptr_arg)]
                    pub fn #takes #lifetimes(_: #ty) {}
                });
            }
        }
        let generic = self.declare(&Inputs::generic(part), Access::Mutable, &|_| None);
        if !generic.is_empty() {
            let (generics, bounds) = (self.scope.declared(), self.scope.where_clause());
            let types = generic.iter().map(|[_, ty]| ty);
            functions.extend(quote! {
                #[allow(clippy::ptr_arg)]
                pub fn __generic_parameters #generics(#(_: #types),*) #bounds {}
            });
        }
        functions.extend(self.checks(cx));
        functions
    }

    /// A function that nothing calls for each `use`.
    fn checks(&self, cx: &Context) -> TokenStream {
        let (generics, bounds) = (self.scope.declared(), self.scope.where_clause());
        let reborrow = |wanted: &Wanted, access: Access, parent| -> TokenStream {
            let variables = scope::variables(cx, wanted, parent).into_iter().filter(|it| it.is_exclusive());
            let (names, borrow) = (variables.map(Variable::name), access.borrow());
            names.map(|name| scope::bind(name, &quote!(#borrow *#name))).gather()
        };
        let functions = cx.model.included.iter().map(|included| {
            let (parent, name) =
                (cx.model.parent_of(included), cx.names.private_item(&format!("use_{}", included.number)));
            let wanted = Wanted::new(&included.written.arguments, &[]);
            let inputs = Inputs::new(cx, None, wanted, parent, &|_| false);
            let declared = self.declare(&inputs, Access::Mutable, &|_| None);
            let declared =
                declared.iter().map(|[pattern, ty]| quote!(#[allow(unused_variables, clippy::ptr_arg)] #pattern: #ty));
            let body = part_arguments::checks(cx, included, &|wanted, access| reborrow(wanted, access, parent));
            quote!(#[allow(dead_code)] fn #name #generics(#(#declared),*) #bounds { #body })
        });
        functions.gather()
    }
}
