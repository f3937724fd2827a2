//! The arguments of a `use`, which are evaluated wherever the part's code names them.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};

use super::inputs::{self, Inputs};
use super::scope::{self, Wanted};
use super::view;
use crate::emit::common::context::Context;
use crate::emit::common::pieces::Access;
use crate::emit::common::routines::Routines;
use crate::emit::common::signatures::{Function, Role};
use crate::lean::Lean;
use crate::rust::{Code, tokens, with_receiver_dereferenced, with_receiver_renamed};
use crate::spelling;
use crate::syntax::{Included, Parameter};

/// What `self` is called in an argument, which may stand in any function.
const VIEW: &str = "the_self";

/// The values for `inputs`, whose variables are bound with that `access`.
pub fn values(cx: &Context, included: &Included, inputs: &Inputs, access: Access) -> Vec<TokenStream> {
    let arguments = inputs.parameters.iter().map(|&(index, _)| argument(cx, included, index, access));
    let data = inputs.data.iter().map(|datum| {
        let (name, borrow) = (datum.variable.name(), access.borrow());
        if datum.is_owned { quote!(#name) } else { quote!(#borrow *#name) }
    });
    arguments.chain(data).gather()
}

/// Binds the `self` of those arguments, if one has any. `seen` is the leaves that it shows.
pub fn bind_self(
    cx: &Context,
    included: &Included,
    parameters: &[(usize, &Parameter)],
    seen: &TokenStream,
) -> TokenStream {
    let spans = parameters.iter().filter_map(|&(index, _)| included.written.arguments[index].self_span);
    let view = || view::view_of(cx, cx.model.parent_of(included), seen, false);
    spans.map(|span| scope::bind(&Ident::new(VIEW, span), &view())).gather()
}

fn argument(cx: &Context, included: &Included, index: usize, access: Access) -> TokenStream {
    let (parameter, written) = (&included.part.parameters[index], &included.written.arguments[index]);
    let (core, path, span) = (&cx.names.core, &included.written.path, written.place.start);
    let is_exclusive = parameter.ty.is_mutable_reference();
    let value = if is_exclusive { borrowed(cx, written, access) } else { written.to_token_stream() };
    // With `(*world).typo`, rustc's message is the same for the `&` of a guard and the `&mut` of an action.
    let dereferenced =
        written.mentions.iter().filter(|name| is_exclusive_variable(cx, name) && written.is_only_outer(name));
    let value = dereferenced
        .fold(with_receiver_renamed(value, "self", VIEW), |value, name| with_receiver_dereferenced(value, name));
    let [hands_on, takes] = inputs::argument_names(index);
    if inputs::is_generic(&included.part, parameter) {
        value
    } else if is_exclusive
        && included.read_by_guards.contains(&spelling::text(&parameter.name))
        && !parameter.ty.may_be_unsized()
    {
        quote_spanned!(span=> #core::part_argument::<#path, _, _>(#path::#takes, #value))
    } else if is_exclusive && access == Access::Shared {
        value
    } else {
        quote_spanned!(span=> #path::#hands_on(#path::#takes, #value))
    }
}

fn is_exclusive_variable(cx: &Context, name: &str) -> bool {
    let data = cx.tree.states.iter().concat_map(|state| &state.data).map(|datum| &datum.name);
    let parameters = cx.model.machine.parameters.iter().filter(|it| it.ty.is_mutable_reference());
    data.chain(parameters.map(|it| &it.name)).any(|it| spelling::text(it) == name)
}

/// `argument` is a variable's name, or `&mut place`.
fn borrowed(cx: &Context, argument: &Code, access: Access) -> TokenStream {
    let (written, span) = (tokens::unwrapped(argument.tokens.clone()), argument.place.start);
    let place = match &written[..] {
        [name] => quote_spanned!(span=> *#name),
        [_, _, TokenTree::Ident(name)] if is_exclusive_variable(cx, &spelling::text(name)) => {
            quote_spanned!(span=> *#name)
        }
        other => Code::new(other.get(2..).unwrap_or_default().to_vec()).into_token_stream(),
    };
    if access == Access::Mutable { quote_spanned!(span=> &mut #place) } else { quote_spanned!(span=> &#place) }
}

/// Statements that evaluate each argument as a guard would, also one that no code of the part names. `bind` gives the
/// variables for one.
pub fn checks(cx: &Context, included: &Included, bind: &dyn Fn(&Wanted, Access) -> TokenStream) -> TokenStream {
    let check = |parameters: &[(usize, &Parameter)], taker: TokenStream| {
        let is_exclusive = parameters.iter().any(|(_, it)| it.ty.is_mutable_reference());
        let wanted = Wanted::new(parameters.iter().map(|&(index, _)| &included.written.arguments[index]), &[]);
        let scope = bind(&wanted, if is_exclusive { Access::Mutable } else { Access::Shared });
        let view = bind_self(cx, included, parameters, &quote!(machine.active));
        let values = parameters.iter().map(|&(index, _)| argument(cx, included, index, Access::Mutable));
        let value = if taker.is_empty() { values.gather() } else { quote!(#taker(#(#values),*)) };
        quote!({ #view #scope let _ = #value; })
    };
    let (part, path) = (&included.part, &included.written.path);
    let plain = part.parameters.iter().enumerate().filter(|(_, it)| !inputs::is_generic(part, it));
    // The part's bounds tie these together, and tell a closure the types of its parameters.
    let generic = Inputs::generic(part).parameters;
    let together = (!generic.is_empty()).then(|| check(&generic, quote!(#path::__generic_parameters)));
    plain.map(|parameter| check(&[parameter], quote!())).chain(together).gather()
}

/// Defines a function with those for each `use` of a machine. Nothing calls it.
pub fn define_checks(cx: &Context, routines: &mut Routines) {
    for included in cx.model.included.iter().filter(|it| !it.written.arguments.is_empty()) {
        let bind = |wanted: &Wanted, access| scope::bind_all(cx, wanted, cx.model.parent_of(included), access);
        routines.call(Role::Expression, &format!("arguments_of_use_{}", included.number + 1), &quote!(), |_| {
            Function::new(quote!(), checks(cx, included, &bind))
        });
    }
}
