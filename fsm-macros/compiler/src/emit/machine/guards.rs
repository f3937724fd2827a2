//! The functions that test a row's pattern and guard, and how other parts of a row get a function.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::lone_names::{self, Constness};
use super::places::{Places, Variable};
use super::read_only::guard_block;
use super::scope::{self, Wanted};
use super::user_code::{self, RowFunction};
use super::{bindings, payloads, view};
use crate::emit::common::context::Context;
use crate::emit::common::names::BOOL;
use crate::emit::common::pieces::Access;
use crate::emit::common::routines::{Likeness, Routines};
use crate::emit::common::signatures::{Function, Role, tied_type};
use crate::lean::Lean;
use crate::lower::{Condition, Member, conditions};
use crate::model::{Row, Trigger};
use crate::ordered::Map;
use crate::rust::{Code, Pattern};
use crate::syntax::{Datum, Hook};

/// A function for one part of a member's code, apart from the variables that it sees.
pub struct Piece<'a> {
    pub role: Role,
    /// The end of its name.
    pub part: &'a str,
    pub code: Vec<&'a Code>,
    pub wanted: Wanted,
    /// Its own parameter and the argument for that, each with a comma.
    pub input: Option<(TokenStream, TokenStream)>,
    pub output: Option<TokenStream>,
}

/// A call of the function for `piece`. `seen` is the leaves that its `self` shows.
///
/// A *narrow* function takes the variables that it mentions, where others take the whole machine. An `exit` hook must
/// be narrow to run while a `match` target borrows other data.
pub fn call(
    cx: &Context,
    routines: &mut Routines,
    member: &Member,
    (seen, places): (&TokenStream, &Places),
    piece: Piece,
    body: &dyn Fn() -> TokenStream,
) -> TokenStream {
    let (row, role, variables) = (member.row, piece.role, scope::variables(cx, &piece.wanted, member.source));
    let (access, owners) =
        (if role == Role::Guard { Access::Shared } else { Access::Mutable }, scope::owners(&variables));
    let name =
        routines.variant(cx.names.of_row(row, piece.part), Likeness { owners: owners.clone(), ..Likeness::default() });
    let function = RowFunction {
        lint_levels: row.attributes.lint_levels(),
        name,
        self_span: piece.code.iter().find_map(|code| code.self_span),
    };
    let view =
        function.self_span.map(|_| view::view_of(cx, member.source, seen, matches!(row.trigger, Trigger::Update(_))));
    let (view, (parameter, argument)) = (view.map(|view| quote!(#view,)), piece.input.unzip());
    // Only an attempt takes the event and may act.
    let given_lifetime = cx
        .signatures
        .given_event(cx.names)
        .0
        .filter(|_| role.is_action() && parameter.is_some() && !row.alternatives().is_empty());
    let with_body = |parameters, body| Function {
        parameters,
        body,
        output: piece.output.clone(),
        given_lifetime: given_lifetime.clone(),
    };

    if !(cx.form.has_borrowing_match && matches!(&row.trigger, Trigger::Hooks(hooks) if hooks.contains(&Hook::Exit))) {
        let path = function.path(cx, routines, |_, name, receiver| {
            let (scope, body) = (scope::bind_variables(cx, &Places::default(), &variables, access), body());
            cx.signatures.define(role, name, receiver, with_body(quote!(#parameter), quote!(#scope #body)))
        });
        return cx.signatures.call(role, &path, view, &quote!(#argument));
    }
    let raises = role.is_action() && !row.effect.raises.is_empty();
    let path = function.path(cx, routines, |_, name, receiver| {
        let (names, types) =
            (variables.iter().map(|it| it.name()), variables.iter().map(|&it| type_of(cx, it, access)));
        let parameters = quote!(#(#[allow(unused_variables, clippy::ptr_arg, clippy::borrowed_box)] #names: #types,)*);
        cx.signatures.define_narrow(role, raises, name, receiver, with_body(parameters, body()))
    });
    let (nodes, values) =
        (places.descend(cx, owners.last().copied(), access), variables.iter().map(|&it| places.value(cx, it, access)));
    let call = cx.signatures.call_narrow(role, raises, &path, &quote!(#view #(#values,)*));
    nodes.map_or(call.clone(), |nodes| quote!(({ #nodes #call })))
}

fn type_of(cx: &Context, variable: Variable, access: Access) -> TokenStream {
    match (variable, access) {
        (Variable::Datum(_, Datum { ty, .. }), _) => {
            let borrow = access.borrow();
            quote!(#borrow #ty)
        }
        (Variable::Parameter(parameter), Access::Shared) => parameter.ty.narrowed.clone(),
        (Variable::Parameter(parameter), Access::Mutable) => {
            tied_type(cx.model, parameter, &cx.names.lifetime).unwrap_or(parameter.ty.to_token_stream())
        }
    }
}

/// The variables that the row's guard sees.
pub fn wanted_by_guard(row: &Row) -> Wanted {
    // A row with fragments also gets the variables that its pattern seems to hide. Hygiene decides which a name means.
    let patterns = row.patterns();
    Wanted::new(&row.guard, if row.has_fragment() { &[] } else { &patterns })
}

/// The variables that `code` sees, which comes after the row's guard.
pub fn wanted_after_guard(row: &Row, code: &Code) -> Wanted {
    let shadowing: Vec<&Pattern> =
        row.patterns().into_iter().chain(row.chains.guard.iter().concat_map(|link| &link.pattern)).gather();
    Wanted::new([code], if row.has_fragment() { &[] } else { &shadowing })
}

/// A call that tests the row's pattern and guard, if it has either.
pub fn guard(
    cx: &Context,
    routines: &mut Routines,
    member: &Member,
    seen: &TokenStream,
    places: &Places,
) -> Option<TokenStream> {
    guard_with(cx, routines, member, (seen, places), None)
}

/// The same, with the code of the row's `later` clauses for rustc to infer the types of the guard's bindings from.
pub fn guard_with(
    cx: &Context,
    routines: &mut Routines,
    member: &Member,
    (seen, places): (&TokenStream, &Places),
    later: Option<TokenStream>,
) -> Option<TokenStream> {
    let (row, event) = (member.row, &cx.signatures.event);
    let tests_event = conditions(row).contains(&Condition::Payload);
    (row.guard.is_some() || tests_event).then_some(())?;
    let input = tests_event.then(|| (quote!(event: &#event,), quote!(event,))).or(payloads::input_parameter(cx, row));
    let piece = Piece {
        role: Role::Guard,
        part: "_guard",
        code: if later.is_some() { row.code().gather() } else { row.guard.iter().gather() },
        wanted: wanted_by_guard(row),
        input,
        output: Some(quote!(#BOOL)),
    };
    let body = || match &later {
        Some(later) => bindings::with_inference(cx, member, &|then| guard_body(cx, member, then), later),
        None => guard_body(cx, member, &quote!()),
    };
    Some(call(cx, routines, member, (seen, places), piece, &body))
}

/// Whether the guard holds, with the trigger's bindings in scope. If it has a `let`, it then runs `then`.
pub fn guard_alone(cx: &Context, member: &Member, then: &TokenStream) -> TokenStream {
    let (row, variables) = (member.row, scope::variables(cx, &wanted_by_guard(member.row), member.source));
    // An `.await` has been reported.
    row.guard.as_ref().filter(|guard| guard.facts.awaits.is_none()).map_or(quote!(true), |guard| {
        let code = if row.chains.guard.is_empty() {
            user_code::terminated(guard, &Map::new())
        } else {
            let chain = bindings::chain(
                &row.chains.guard,
                &row.later_code().gather::<Vec<_>>(),
                &|link| user_code::typed(link, &BOOL),
                then,
            );
            quote!(#chain;)
        };
        guard_block(row, guard, code, &variables, &Map::new())
    })
}

/// The body of that function, which tests the pattern too.
pub fn guard_body(cx: &Context, member: &Member, then: &TokenStream) -> TokenStream {
    let (row, holds) = (member.row, guard_alone(cx, member, then));
    match conditions(row).contains(&Condition::Payload) {
        true if cx.form.tests_only_names => lone_names::fits_lone_names(cx, row, None, Constness::Plain),
        true => payloads::payload_test(cx, row, payloads::Subject::event(cx, row), holds),
        false => {
            let input = payloads::bind_input(cx, row, Access::Shared);
            quote!(#input #holds)
        }
    }
}
