//! What generated functions have in common: generics, `async`, the machine's parameters, the queue and errors.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};

use super::awaiting::{Awaiting, awaits};
use super::copies::handed_on;
use super::generics::{Scope, Scopes};
use super::names::{Names, RESULT, ident, passed_on};
use super::pieces::number;
use crate::analyse::Plan;
use crate::lean::Lean;
use crate::model::{EventId, Model, Use};
use crate::rust::{Code, GenericKind, tokens};
use crate::spelling;
use crate::syntax::{Derives, Parameter};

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
    /// A type that names each `T::Item` in the data, if the machine has derives. They then ask for a bound on it.
    pub projections: Option<TokenStream>,
    pub parameters: TokenStream,
    /// With a lifetime on each one that a raised event may borrow from, if there is any.
    tied: Option<TokenStream>,
    /// With `&T` for each `&mut T`.
    pub narrowed: TokenStream,
    pub arguments: TokenStream,
    queue: Option<TokenStream>,
    /// Declares the queue.
    pub new_queue: Option<TokenStream>,
    /// The parameter `call` and its declaration, in a table with errors, `transition` hooks or `defer`.
    pub call_parameter: Option<TokenStream>,
    pub new_call: Option<TokenStream>,
    /// The type on the `error` line.
    pub error: Option<TokenStream>,
    /// `async` and `.await`, for an `async machine`.
    pub asyncness: Option<TokenStream>,
    pub wait: Option<TokenStream>,
    awaiting: Awaiting,
}

/// What a private function may do, which decides what it takes besides `machine`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Changes the core and runs none of the user's code.
    Storage,
    /// Reads the core and the narrowed parameters.
    Guard,
    /// Evaluates a default or a timer's time.
    Value,
    /// Runs the user's code, but raises nothing.
    Expression,
    /// Runs the user's code, and takes the queue and the call.
    Action,
    /// The same, where that is sure not to await.
    PromptAction,
}

impl Role {
    pub fn is_action(self) -> bool {
        matches!(self, Self::Action | Self::PromptAction)
    }
}

/// A private function without its name. `parameters` are its own, and end in a comma.
pub struct Function {
    pub parameters: TokenStream,
    pub output: Option<TokenStream>,
    pub body: TokenStream,
    /// That of an event parameter, where it is not that of the queue.
    pub given_lifetime: Option<syn::Lifetime>,
}

impl Function {
    pub fn new(parameters: TokenStream, body: TokenStream) -> Self {
        Self { parameters, output: None, body, given_lifetime: None }
    }

    pub fn returning(self, output: &impl quote::ToTokens) -> Self {
        Self { output: Some(quote!(#output)), ..self }
    }
}

impl Signatures {
    pub fn new(plan: &Plan, names: &Names, queue: usize) -> Self {
        let model = plan.model;
        let Names { core, machine, inner, event, lifetime, .. } = names;
        let (scopes, declared) = (Scopes::new(plan), &model.machine);
        let mut fields = model.payload_fields();

        let borrowed = fields.any(|field| field.ty.borrows(&declared.generics)).then(|| lifetime.clone());
        let elided = borrowed.as_ref().map(|_| syn::Lifetime::new("'_", Span::call_site()));
        let [event, any_event] = [&borrowed, &elided].map(|lifetime| {
            let arguments = scopes.event.with_lifetime(lifetime.as_ref()).arguments();
            quote!(#event #arguments)
        });

        let idents: Vec<Ident> = declared.parameters.iter().map(|parameter| passed_on(&parameter.name)).gather();
        let types = declared.parameters.iter().map(|parameter| &parameter.ty);
        let arguments = declared.parameters.iter().map(|parameter| handed_on(parameter, names));
        let narrowed = declared.parameters.iter().map(|parameter| parameter.ty.narrowed.clone());
        let tied: Vec<_> = declared.parameters.iter().map(|it| tied_type(model, it, lifetime)).gather();
        let quiet: Vec<_> = declared.parameters.iter().map(allow_owning_type).gather();
        let (length, of_machine) = (number(queue), scopes.machine.arguments());
        let error = declared.error.as_ref().map(ToTokens::to_token_stream);
        let has_call = error.is_some() || model.has_transition_hook() || !plan.kept.is_empty();
        let noted = has_call.then(|| match &error {
            Some(error) if declared.options.inspect => quote!(#error, #core::__private::watch::Errors<#error>),
            Some(error) => error.clone(),
            None => quote!(::core::convert::Infallible),
        });
        Self {
            machine: quote!(#machine #of_machine),
            call_parameter: noted.as_ref().map(|noted| quote!(call: &mut #core::__private::Call<#noted>,)),
            new_call: noted.map(|noted| quote!(let call = &mut #core::__private::Call::<#noted>::start();)),
            error,
            inner: quote!(#inner #of_machine),
            parameters: quote!(#(#quiet #idents: #types,)*),
            projections: projections(plan),
            tied: tied.iter().any(Option::is_some).then(|| {
                let types = tied
                    .iter()
                    .zip(&declared.parameters)
                    .map(|(tied, it)| tied.clone().unwrap_or(it.ty.to_token_stream()));
                quote!(#(#quiet #idents: #types,)*)
            }),
            narrowed: quote!(#(#quiet #idents: #narrowed,)*),
            arguments: quote!(#(#arguments,)*),
            queue: (queue > 0).then(|| quote!(queue: &mut #core::__private::Queue<#event, #length>,)),
            new_queue: (queue > 0)
                .then(|| quote!(let queue = &mut #core::__private::Queue::<#any_event, #length>::empty();)),
            asyncness: declared.is_async.then(|| quote!(async)),
            wait: declared.is_async.then(|| quote!(.await)),
            awaiting: Awaiting::of(model),
            scopes,
            borrowed,
            event,
            any_event,
        }
    }

    /// The role of a function that runs `code` of the user's, and no other.
    pub fn running<'c>(model: &Model, code: impl IntoIterator<Item = &'c Code>) -> Role {
        if code.into_iter().any(|code| awaits(model, code)) { Role::Action } else { Role::PromptAction }
    }

    /// The role of a function that enters and leaves states, where it has `role` for the rest.
    pub fn moving(&self, role: Role) -> Role {
        if self.awaiting.in_moves { Role::Action } else { role }
    }

    /// Whether a private function is `async`. Each that is costs rustc several times as much.
    pub fn is_async(&self, role: Role) -> bool {
        match role {
            Role::Storage | Role::Guard | Role::PromptAction => false,
            Role::Value => self.awaiting.in_moves,
            Role::Expression | Role::Action => self.awaiting.anywhere,
        }
    }

    /// What a method returns that gives `output`, which is empty for `()`, and can run into an error.
    pub fn or_error(&self, output: &TokenStream) -> TokenStream {
        match &self.error {
            None => output.clone(),
            Some(error) if output.is_empty() => quote!(#RESULT<(), #error>),
            Some(error) => quote!(#RESULT<#output, #error>),
        }
    }

    /// The same for its `value`.
    pub fn result(&self, value: &TokenStream) -> TokenStream {
        match &self.error {
            None => value.clone(),
            Some(_) if value.is_empty() => quote!(call.result(())),
            Some(_) => quote!({ let value = #value; call.result(value) }),
        }
    }

    /// The end of such a method's docs.
    pub fn errors_doc(&self) -> Option<TokenStream> {
        self.errors_doc_with("The call has run to its end, so the machine may have moved.")
    }

    pub fn errors_doc_with(&self, afterwards: &str) -> Option<TokenStream> {
        let doc =
            self.error.as_ref().map(|_| format!("\n# Errors\nThe first error of the table's code. {afterwards}"))?;
        Some(quote!(#[doc = #doc]))
    }

    /// `#[must_use]`, unless the method returns a `Result`.
    pub fn must_use(&self) -> Option<TokenStream> {
        self.error.is_none().then(|| quote!(#[must_use]))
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
        self.method_in(&self.scopes.call, self.asyncness.as_ref(), &ident(name), own, output)
    }

    /// The same, where `own` or `output` names the event type.
    pub fn event_method(&self, name: &Ident, own: &TokenStream, output: &TokenStream) -> TokenStream {
        let scope = self.scopes.call.with_lifetime(self.borrowed.as_ref());
        self.method_in(&scope, self.asyncness.as_ref(), name, own, output)
    }

    /// The same for one that only calls a routine. It hands that routine's future on, since one of its own would cost
    /// rustc several times as much.
    pub fn passing_method(
        &self,
        name: &Ident,
        own: &TokenStream,
        output: &TokenStream,
        has_event: bool,
    ) -> TokenStream {
        let scope = self.scopes.call.with_lifetime(self.borrowed.as_ref().filter(|_| has_event));
        let future = self.asyncness.as_ref().map(|_| quote!(impl ::core::future::Future<Output = #output>));
        self.method_in(&scope, None, name, own, future.as_ref().unwrap_or(output))
    }

    fn method_in(
        &self,
        scope: &Scope,
        asyncness: Option<&TokenStream>,
        name: &Ident,
        own: &TokenStream,
        output: &TokenStream,
    ) -> TokenStream {
        let (parameters, generics, bounds) = (&self.parameters, scope.declared(), scope.where_clause());
        let arrow = (!output.is_empty()).then(|| quote!(->));
        quote!(pub #asyncness fn #name #generics(#own #parameters) #arrow #output #bounds)
    }

    /// `receiver` is the user's `self`, where the function is a method of the view.
    pub fn define(&self, role: Role, name: &Ident, receiver: Option<TokenStream>, function: Function) -> TokenStream {
        let (Self { inner, parameters, narrowed, queue, call_parameter, .. }, all) = (self, &self.scopes.all);
        let with_event = || all.with_lifetime(self.borrowed.as_ref());
        let (scope, borrow, context) = match role {
            Role::Storage => (self.scopes.machine.clone(), quote!(&mut), quote!()),
            Role::Guard => (with_event(), quote!(&), quote!(#narrowed)),
            Role::Value | Role::Expression => (all.clone(), quote!(&mut), quote!(#parameters)),
            Role::Action | Role::PromptAction => (with_event(), quote!(&mut), {
                let parameters = self.tied.as_ref().unwrap_or(parameters);
                quote!(#queue #call_parameter #parameters)
            }),
        };
        let asyncness = self.asyncness.as_ref().filter(|_| self.is_async(role));
        // An event that is handed back must not be cut down to the lifetime of the queue.
        let scope = scope.outlived_by(function.given_lifetime.as_ref().zip(self.borrowed.as_ref()));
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

    /// A function that takes only what `function` lists, and so borrows nothing else. `raises` adds the queue.
    pub fn define_narrow(
        &self,
        role: Role,
        raises: bool,
        name: &Ident,
        receiver: Option<TokenStream>,
        function: Function,
    ) -> TokenStream {
        let (scope, queue) =
            (self.scopes.all.with_lifetime(self.borrowed.as_ref()), self.queue.as_ref().filter(|_| raises));
        let (generics, bounds, receiver) = (scope.declared(), scope.where_clause(), receiver.into_iter());
        let (Function { parameters, body, .. }, output) = (&function, function.output.iter());
        let asyncness = self.asyncness.as_ref().filter(|_| self.is_async(role));
        let call = self.call_parameter.as_ref().filter(|_| role.is_action());
        quote!(#asyncness fn #name #generics(#(#receiver,)* #parameters #queue #call) #(-> #output)* #bounds { #body })
    }

    /// `arguments` end in a comma.
    pub fn call_narrow(&self, role: Role, raises: bool, path: &TokenStream, arguments: &TokenStream) -> TokenStream {
        let (turbofish, queue) =
            (self.scopes.all.turbofish(), self.queue.as_ref().filter(|_| raises).map(|_| quote!(queue,)));
        let wait = self.wait.as_ref().filter(|_| self.is_async(role));
        let call = self.call_argument().filter(|_| role.is_action());
        quote!(#path #turbofish(#arguments #queue #call) #wait)
    }

    pub fn call_argument(&self) -> Option<TokenStream> {
        self.call_parameter.as_ref().map(|_| quote!(call,))
    }

    /// The name for `Function::given_lifetime` and the event type with it, if a raised event borrows a parameter.
    pub fn given_event(&self, names: &Names) -> (Option<syn::Lifetime>, TokenStream) {
        let given =
            self.tied.as_ref().map(|_| syn::Lifetime { apostrophe: Span::call_site(), ident: names.fresh("given") });
        let (event, arguments) =
            (&names.event, self.scopes.event.with_lifetime(given.as_ref().or(self.borrowed.as_ref())).arguments());
        (given, quote!(#event #arguments))
    }

    /// `own` ends in a comma, as does `view`.
    pub fn call(&self, role: Role, path: &TokenStream, view: Option<TokenStream>, own: &TokenStream) -> TokenStream {
        let (arguments, queue) = (&self.arguments, self.queue.as_ref().map(|_| quote!(queue,)));
        let wait = self.wait.as_ref().filter(|_| self.is_async(role));
        match role {
            Role::Storage => quote!(#path(#view machine, #own)),
            Role::Guard => quote!(#path(#view machine, #own #arguments)),
            Role::Value | Role::Expression => quote!(#path(#view machine, #own #arguments) #wait),
            Role::Action | Role::PromptAction => {
                let call = self.call_argument();
                quote!(#path(#view machine, #own #queue #call #arguments) #wait)
            }
        }
    }
}

/// Clippy would have a slice in place of some types, but no one function uses all that a parameter's type offers.
fn allow_owning_type(parameter: &Parameter) -> Option<TokenStream> {
    let words = tokens::words(&parameter.ty.to_token_stream());
    ["Vec", "String", "PathBuf", "Cow"]
        .into_iter()
        .any(|it| words.contains(it))
        .then(|| quote!(#[allow(clippy::ptr_arg)]))
}

/// The type of `parameter` with the event's lifetime, if a raised payload may borrow from it.
///
/// The queue lives only as long as the call, so it can hold such a borrow, provided that the event that was handed
/// in can be shortened to match.
pub fn tied_type(model: &Model, parameter: &Parameter, lifetime: &syn::Lifetime) -> Option<TokenStream> {
    let (generics, ty, name) = (&model.machine.generics, &parameter.ty, spelling::text(&parameter.name));
    (ty.lent.is_some() || !ty.is_reference() && ty.borrows(generics)).then_some(())?;
    let fields =
        |raised: &Use<EventId>| model.event(raised.id).declared.payload.iter().concat_map(|payload| &payload.fields);
    let mut raising =
        model.rows.iter().filter(|row| row.raised().concat_map(fields).any(|field| field.ty.borrows(generics)));
    // What a `let` binds may borrow from it too.
    let is_lent = raising.any(|row| match row.origin.outermost() {
        None => row.firing_code().chain(row.let_values()).any(|code| code.mentions.contains(&name)),
        Some(hop) => hop.included.written.arguments.iter().any(|code| code.mentions.contains(&name)),
    });
    let can_shorten =
        || model.payload_fields().concat_map(|it| &it.ty.fixed_lifetimes).all(|it| generics.declares_lifetime(it));
    (is_lent && can_shorten())
        .then(|| ty.lent.as_ref().map_or(ty.with_one_lifetime.clone(), |target| quote!(&#lifetime #target)))
}

fn projections(plan: &Plan) -> Option<TokenStream> {
    let (model, all) = (plan.model, plan.stored_types().into_iter().concat_map(|ty| &ty.projections));
    let of_parameters = all.filter(|(first, _)| model.machine.generics.declares(GenericKind::Type, first));
    let types: Vec<&TokenStream> = of_parameters.map(|(_, projection)| projection).gather();
    (!types.is_empty() && Derives::of(&model.machine.attributes).traits().next().is_some())
        .then(|| quote!(::core::marker::PhantomData<fn() -> (#(*const #types,)*)>))
}
