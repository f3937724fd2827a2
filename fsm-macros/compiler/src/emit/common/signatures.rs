//! What generated functions have in common: generics, `async`, the machine's parameters and the queue.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use super::copies::handed_on;
use super::generics::{Scope, Scopes};
use super::names::{Names, ident, passed_on};
use super::pieces::number;
use crate::model::Model;

/// Lists end in a comma.
pub struct Signatures {
    pub scopes: Scopes,
    /// The lifetime that the event type has beyond the declared ones, if a payload borrows.
    pub borrowed: Option<syn::Lifetime>,
    /// The types of the machine and of its private core.
    pub machine: TokenStream,
    pub inner: TokenStream,
    /// The event type with `borrowed`, and with that lifetime elided.
    pub event: TokenStream,
    pub any_event: TokenStream,
    pub parameters: TokenStream,
    /// With `&T` for each `&mut T`.
    pub narrowed: TokenStream,
    pub arguments: TokenStream,
    queue: Option<TokenStream>,
    /// Declares the queue.
    pub new_queue: Option<TokenStream>,
    /// `async` and `.await`, for an `async machine`.
    pub asyncness: Option<TokenStream>,
    pub wait: Option<TokenStream>,
}

/// What a private function may do, which decides what it takes besides `machine`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Changes the core and runs none of the user's code.
    Storage,
    /// Reads the core and the narrowed parameters.
    Guard,
    /// Runs the user's code, but raises nothing.
    Expression,
    /// Runs the user's code, and takes the queue.
    Action,
}

/// A private function without its name. `parameters` are its own, and end in a comma.
pub struct Function {
    pub parameters: TokenStream,
    pub output: Option<TokenStream>,
    pub body: TokenStream,
}

impl Function {
    pub fn new(parameters: TokenStream, body: TokenStream) -> Self {
        Self { parameters, output: None, body }
    }

    pub fn returning(self, output: &impl quote::ToTokens) -> Self {
        Self { output: Some(quote!(#output)), ..self }
    }
}

impl Signatures {
    pub fn new(model: &Model, names: &Names, queue: usize) -> Self {
        let Names { core, machine, inner, event, lifetime, .. } = names;
        let (scopes, declared) = (Scopes::new(model), &model.machine);
        let fields = model.events.iter().flat_map(|event| &event.declared.payload).flat_map(|payload| &payload.fields);
        let mut lifetimes = fields.flat_map(|field| field.ty.lifetimes());
        let borrowed = lifetimes.any(|name| !declared.generics.declares_lifetime(&name)).then(|| lifetime.clone());
        let elided = borrowed.as_ref().map(|_| syn::Lifetime::new("'_", Span::call_site()));
        let [event, any_event] = [&borrowed, &elided].map(|lifetime| {
            let arguments = scopes.event.with_lifetime(lifetime.as_ref()).arguments();
            quote!(#event #arguments)
        });

        let idents: Vec<Ident> = declared.parameters.iter().map(|parameter| passed_on(&parameter.name)).collect();
        let types = declared.parameters.iter().map(|parameter| &parameter.ty);
        let arguments = declared.parameters.iter().map(|parameter| handed_on(parameter, names));
        let narrowed = declared.parameters.iter().map(|parameter| parameter.ty.narrowed());
        // No one function uses all that a parameter's type offers.
        let quiet = quote!(#[allow(clippy::ptr_arg)]);
        let (length, of_machine) = (number(queue), scopes.machine.arguments());
        Self {
            machine: quote!(#machine #of_machine),
            inner: quote!(#inner #of_machine),
            parameters: quote!(#(#quiet #idents: #types,)*),
            narrowed: quote!(#(#quiet #idents: #narrowed,)*),
            arguments: quote!(#(#arguments,)*),
            queue: (queue > 0).then(|| quote!(queue: &mut #core::__private::Queue<#event, #length>,)),
            new_queue: (queue > 0)
                .then(|| quote!(let queue = &mut #core::__private::Queue::<#any_event, #length>::empty();)),
            asyncness: declared.is_async.then(|| quote!(async)),
            wait: declared.is_async.then(|| quote!(.await)),
            scopes,
            borrowed,
            event,
            any_event,
        }
    }

    /// The generics of the event type.
    pub fn event_scope(&self) -> Scope {
        self.scopes.event.with_lifetime(self.borrowed.as_ref())
    }

    /// `impl<T> Trait for Hero<T>`, where `head` is empty or `Trait for`.
    pub fn machine_impl(&self, head: &TokenStream) -> TokenStream {
        let machine = &self.machine;
        self.scopes.machine.impl_of(&quote!(#head #machine))
    }

    /// The signature of a public method that runs the user's code. `own` ends in a comma.
    pub fn method(&self, name: &str, own: &TokenStream, output: &TokenStream) -> TokenStream {
        self.method_in(&self.scopes.call, &ident(name), own, output)
    }

    /// The same, where `own` or `output` names the event type.
    pub fn event_method(&self, name: &Ident, own: &TokenStream, output: &TokenStream) -> TokenStream {
        self.method_in(&self.scopes.call.with_lifetime(self.borrowed.as_ref()), name, own, output)
    }

    fn method_in(&self, scope: &Scope, name: &Ident, own: &TokenStream, output: &TokenStream) -> TokenStream {
        let (Self { asyncness, parameters, .. }, generics, bounds) = (self, scope.declared(), scope.where_clause());
        let arrow = (!output.is_empty()).then(|| quote!(->));
        quote!(pub #asyncness fn #name #generics(#own #parameters) #arrow #output #bounds)
    }

    /// `receiver` is the user's `self`, where the function is a method of the view.
    pub fn define(&self, role: Role, name: &Ident, receiver: Option<Ident>, function: Function) -> TokenStream {
        let (Self { inner, parameters, narrowed, queue, .. }, all) = (self, &self.scopes.all);
        let with_event = || all.with_lifetime(self.borrowed.as_ref());
        let (scope, borrow, context) = match role {
            Role::Storage => (self.scopes.machine.clone(), quote!(&mut), quote!()),
            Role::Guard => (with_event(), quote!(&), quote!(#narrowed)),
            Role::Expression => (all.clone(), quote!(&mut), quote!(#parameters)),
            Role::Action => (with_event(), quote!(&mut), quote!(#queue #parameters)),
        };
        let asyncness = self.asyncness.as_ref().filter(|_| matches!(role, Role::Expression | Role::Action));
        let (generics, bounds, receiver) = (scope.declared(), scope.where_clause(), receiver.into_iter());
        let (Function { parameters: own, body, .. }, output) = (&function, function.output.iter());
        quote! {
            #asyncness fn #name #generics(#(#receiver,)* machine: #borrow #inner, #own #context)
                #(-> #output)* #bounds
            {
                #body
            }
        }
    }

    /// `own` ends in a comma, as does `view`.
    pub fn call(&self, role: Role, path: &TokenStream, view: Option<TokenStream>, own: &TokenStream) -> TokenStream {
        let (Self { arguments, wait, .. }, queue) = (self, self.queue.as_ref().map(|_| quote!(queue,)));
        match role {
            Role::Storage => quote!(#path(#view machine, #own)),
            Role::Guard => quote!(#path(#view machine, #own #arguments)),
            Role::Expression => quote!(#path(#view machine, #own #arguments) #wait),
            Role::Action => quote!(#path(#view machine, #own #queue #arguments) #wait),
        }
    }
}
