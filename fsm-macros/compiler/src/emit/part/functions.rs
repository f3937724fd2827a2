//! A function for each stage of a part's rows and for each default, and the closures that they give.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};

use super::parameters::Parameters;
use super::{bodies, fields};
use crate::emit::common::context::Context;
use crate::emit::common::names::{BOOL, DURATION, OPTION, U32};
use crate::emit::common::pieces::{Access, number};
use crate::emit::common::signatures::tied_type;
use crate::emit::machine::inputs::{self, Inputs, Side};
use crate::emit::machine::part_calls::{self, Caller};
use crate::emit::machine::scope::Wanted;
use crate::emit::machine::stages::{Handover, Kind, Stage};
use crate::emit::machine::{acts, user_code};
use crate::lean::Lean;
use crate::model::{StateId, Trigger};
use crate::ordered::Set;
use crate::rust::{Type, tokens, with_hygiene};
use crate::syntax::{Datum, Delay, Parameter};

pub fn all<'a>(cx: &Context<'a>, parameters: &Parameters) -> TokenStream {
    let (mut functions, mut known) = (TokenStream::new(), Set::new());
    for stage in cx.plan.lowered.members.iter().concat_map(Stage::heads) {
        let name = inputs::function_name(cx, stage, Side::Defined);
        if known.insert(name.to_string()) {
            functions.extend(
                Writer { cx, parameters, fixed: Vec::new(), witness: Vec::new(), count: 0 }.function(stage, &name),
            );
        }
    }
    let data = cx.tree.ids().concat_map(|state| cx.tree[state].data.iter().map(move |datum| (state, datum)));
    for (index, (state, datum)) in data.enumerate() {
        functions.extend(default(cx, parameters, datum, cx.tree.parent(state), &inputs::default_name(index)));
    }
    functions
}

/// A mention is only a guess, and no one function uses all that a type offers.
fn quiet() -> TokenStream {
    quote!(#[allow(unused_variables, unused_mut, clippy::ptr_arg, clippy::borrowed_box)])
}

fn is_unit(ty: &TokenStream) -> bool {
    matches!(&tokens::list(ty.clone())[..], [TokenTree::Group(group)] if group.stream().is_empty())
}

fn default(cx: &Context, parameters: &Parameters, datum: &Datum, parent: StateId, name: &Ident) -> Option<TokenStream> {
    let (default, ty, scope) = (datum.default.as_ref()?, &datum.ty, &parameters.scope);
    let inherited = part_calls::default_of(cx, Caller::Part, datum, parent).map(|(value, _)| value);
    let value = inherited.unwrap_or_else(|| user_code::value_or_reported(cx, default, ty));
    if default.is_literal() {
        return Some(quote!(#[inline] pub const fn #name() -> #ty { #value }));
    }
    let inputs = Inputs::new(cx, Some((&datum.origin, Side::Defined)), Wanted::new([default], &[]), parent, &|_| false);
    let (declared, quiet) = (parameters.declare(&inputs, Access::Mutable, &|_| None), quiet());
    let declared = declared.iter().map(|[pattern, ty]| quote!(#quiet #pattern: #ty));
    let is_async = datum.origin.author().unwrap_or(&cx.model.machine).is_async && default.may_await();
    let (asyncness, generics, bounds) = (is_async.then(|| quote!(async)), scope.declared(), scope.where_clause());
    let not_taken = datum.origin.is_own().then(|| parameters.not_taken(cx, &inputs, parent, Access::Mutable));
    Some(quote!(#[inline] pub #asyncness fn #name #generics(#(#declared),*) -> #ty #bounds { #not_taken #value }))
}

/// Writes one function.
struct Writer<'w, 'a> {
    cx: &'w Context<'a>,
    parameters: &'w Parameters,
    /// The lifetimes of the closures that await, and their arguments.
    fixed: Vec<syn::Lifetime>,
    witness: Vec<TokenStream>,
    /// Of the lifetimes that have been named.
    count: usize,
}

struct Piece {
    /// Each with its pattern and its type.
    inputs: Vec<[TokenStream; 2]>,
    output: TokenStream,
    body: TokenStream,
}

impl<'a> Writer<'_, 'a> {
    fn function(mut self, stage: Stage<'a>, name: &Ident) -> TokenStream {
        let (cx, Piece { inputs, output, body }) = (self.cx, self.piece(stage));
        let scope = self.parameters.scope.with_lifetime(cx.signatures.borrowed.as_ref());
        let scope = self.fixed.iter().fold(scope, |scope, lifetime| scope.with_lifetime(Some(lifetime)));
        let (generics, bounds, quiet, types) = (scope.declared(), scope.where_clause(), quiet(), &self.witness);
        let receiver = stage.takes_view().then(|| quote!(#quiet mut self,));
        let inputs = inputs.iter().map(|[pattern, ty]| quote!(#quiet #pattern: #ty,));
        let witness = part_calls::has_witness(cx, stage).then(|| quote!(_: ::core::marker::PhantomData<(#(#types,)*)>));
        let (asyncness, lint_levels) = (stage.awaits(cx).then(|| quote!(async)), stage.row().attributes.lint_levels());
        // A closure may capture `self` or a holder only to assign to it.
        let of_closures = (!stage.later().is_empty()).then(|| quote!(#[allow(unused_assignments)]));
        let output = (!is_unit(&output)).then(|| quote!(-> #output));
        let not_taken = stage.row().origin.is_own().then(|| {
            let taken = Inputs::of(cx, stage, Side::Defined);
            self.parameters.not_taken(cx, &taken, stage.member.source, part_calls::access(stage))
        });
        let function = quote! {
            #[inline]
            #of_closures
            #lint_levels
            pub #asyncness fn #name #generics(#receiver #(#inputs)* #witness) #output #bounds { #not_taken #body }
        };
        // Each `macro_rules!` that has written a part of the row has its own `self`, and all mean the same.
        let own = stage.row().code().find_map(|code| code.self_span).filter(|_| stage.row().origin.is_own());
        with_hygiene(function, &own.map(|span| ("self".to_owned(), span)).into_iter().gather())
    }

    fn piece(&mut self, stage: Stage<'a>) -> Piece {
        let (cx, event) = (self.cx, &self.cx.signatures.event);
        let (types, closures): (Vec<_>, Vec<_>) = stage.later().into_iter().map(|later| self.closure(later)).unzip();
        let (mut output, mut body) = (self.output(stage, &types), bodies::body(cx, stage, &closures));
        let of_event = stage.handover(cx).map(|handover| match handover {
            Handover::Fields => [quote!(fields), fields::references_type(cx, stage.row())],
            Handover::Lent => [quote!(event), quote!(&mut #OPTION<#event>)],
            Handover::Returned => {
                body = quote!(let given = { let event = &mut event; #body }; (given, event));
                output = quote!((#output, #OPTION<#event>));
                [quote!(mut event), quote!(#OPTION<#event>)]
            }
            Handover::Taken => [quote!(mut event), quote!(#event)],
        });
        let dt = stage.takes_dt().then(|| [quote!(dt), quote!(#DURATION)]);
        let tied = |it: &Parameter| tied_type(cx.model, it, &cx.names.lifetime).filter(|_| stage.raises() > 0);
        let variables =
            self.parameters.declare(&Inputs::of(cx, stage, Side::Defined), part_calls::access(stage), &tied);
        Piece { inputs: of_event.into_iter().chain(dt).chain(variables).gather(), output, body }
    }

    /// `later` has the type of each closure that the stage can give.
    fn output(&self, stage: Stage<'a>, later: &[TokenStream]) -> TokenStream {
        let (cx, row, private) = (self.cx, stage.row(), &self.cx.names.private);
        let with_effects = |values: Vec<TokenStream>| {
            let (event, error, count) = (&cx.signatures.event, &cx.signatures.error, number(stage.raises()));
            let raised = (stage.raises() > 0).then(|| quote!(#private::Raised<#event, #count>,));
            let errors = stage.notes_errors().then(|| quote!(#private::Call<#error>,));
            quote!((#(#values,)* #raised #errors))
        };
        let output = match stage.kind {
            Kind::Test | Kind::Attempt => later.first().map_or(quote!(#BOOL), |later| quote!(#OPTION<#later>)),
            Kind::Timer | Kind::Deadline => {
                let timer = if let Trigger::Timer(timer) = &row.trigger { Some(&timer.delay) } else { None };
                let delay = timer.or(row.deadline().map(|deadline| &deadline.delay));
                if matches!(delay, Some(Delay::TicksFrom(_))) { quote!(#U32) } else { quote!(#DURATION) }
            }
            Kind::Choice => {
                let arms = bodies::by_arm(stage, later).into_iter().map(|it| it.map_or(quote!(()), |ty| ty.clone()));
                with_effects(arms.map(|ty| quote!(#OPTION<#ty>)).gather())
            }
            Kind::Acts(arm) => {
                let given = acts::given_by(&stage.member.moves[arm]);
                with_effects(
                    given.keys().map(|&(state, index)| cx.tree[state].data[index].ty.to_token_stream()).gather(),
                )
            }
        };
        if stage.can_fail() { cx.signatures.or_error(&output) } else { output }
    }

    /// Its type and its value.
    fn closure(&mut self, stage: Stage<'a>) -> (TokenStream, TokenStream) {
        let (cx, private, first) = (self.cx, &self.cx.names.private, self.fixed.len());
        let Piece { mut inputs, output, mut body } = self.piece(stage);
        if stage.takes_view() {
            inputs.insert(0, [quote!(view), quote!(Self)]);
            body = quote!(self = view; #body);
        }
        let (patterns, types): (Vec<_>, Vec<_>) = inputs.into_iter().map(|[pattern, ty]| (pattern, ty)).unzip();
        let (quiet, arguments, mut own) = (quiet(), quote!((#(#types,)*)), Vec::new());
        let named = Type::with_named_lifetimes(&arguments, &mut || {
            self.count += 1;
            let name = cx.names.fresh(&format!("later_{}", self.count));
            own.push(syn::Lifetime { apostrophe: Span::call_site(), ident: name.clone() });
            name
        });
        if !stage.awaits(cx) {
            let (captures, closure) =
                (self.captures(first), quote!(move |#quiet (#(#patterns,)*): #arguments| { #body }));
            // Only this form lets a type hide its lifetimes, and only the other lets the output be an `impl Trait`.
            return match stage.later().is_empty() {
                true => (quote!(impl #captures + ::core::ops::FnOnce(#arguments) -> #output), closure),
                false => (quote!(impl #captures + for<#(#own),*> #private::Later<#named, Out = #output>), closure),
            };
        }
        self.fixed.append(&mut own);
        self.witness.push(named.clone());
        let captures = self.captures(first);
        let future = quote!(impl #captures + ::core::future::Future<Output = #output>);
        let closure = quote!(move |arguments: #named| async move { #quiet let (#(#patterns,)*) = arguments; #body });
        (quote!(impl #captures + #private::Later<#named, Out = #future>), closure)
    }

    /// A closure may borrow for the part's own lifetimes and that of the event, but not from a mere argument.
    fn captures(&self, first_fixed: usize) -> TokenStream {
        let scope = self.parameters.scope.with_lifetime(self.cx.signatures.borrowed.as_ref());
        let (fixed, declared) = (&self.fixed[first_fixed..], scope.each_argument());
        quote!(use<#(#fixed,)* #(#declared),*>)
    }
}
