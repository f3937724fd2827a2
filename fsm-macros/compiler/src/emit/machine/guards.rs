//! The functions that test a row's pattern and guard, and those that hold a hook.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::lone_names::{self, Constness};
use super::places::{Places, Variable};
use super::read_only::guard_block;
use super::scope::{self, Wanted};
use super::user_code::{self, RowFunction};
use super::view;
use crate::emit::common::context::Context;
use crate::emit::common::names::{BOOL, DURATION};
use crate::emit::common::pieces::Access;
use crate::emit::common::routines::{Likeness, Routines};
use crate::emit::common::signatures::{Function, Role, tied_type};
use crate::lean::Lean;
use crate::lower::{Condition, Member, conditions};
use crate::model::{EventId, Row, Trigger, Use};
use crate::ordered::Map;
use crate::rust::{Code, Pattern};
use crate::syntax::{Datum, EventPattern, Hook};

/// A function for one part of a member's code, apart from the variables that it sees.
struct Piece<'a> {
    role: Role,
    /// The end of its name.
    part: &'a str,
    code: Vec<&'a Code>,
    wanted: Wanted,
    /// Its own parameter and the argument for that, each with a comma.
    input: Option<(TokenStream, TokenStream)>,
}

/// A call of the function for `piece`. `seen` is the leaves that its `self` shows.
///
/// A *narrow* function takes the variables that it mentions, where others take the whole machine. An `exit` hook must
/// be narrow to run while a `match` target borrows other data.
fn call(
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
    let function = RowFunction { row, name, self_span: piece.code.iter().find_map(|code| code.self_span) };
    let view =
        function.self_span.map(|_| view::view_of(cx, member.source, seen, matches!(row.trigger, Trigger::Update(_))));
    let (view, (parameter, argument)) = (view.map(|view| quote!(#view,)), piece.input.unzip());
    let with_body = |parameters, body| Function {
        output: (role == Role::Guard).then(|| quote!(#BOOL)),
        ..Function::new(parameters, body)
    };

    if !(cx.form.has_borrowing_match && matches!(&row.trigger, Trigger::Hooks(hooks) if hooks.contains(&Hook::Exit))) {
        let path = function.path(cx, routines, |_, name, receiver| {
            let (scope, body) = (scope::bind_variables(cx, &Places::default(), &variables, access), body());
            cx.signatures.define(role, name, receiver, with_body(quote!(#parameter), quote!(#scope #body)))
        });
        return cx.signatures.call(role, &path, view, &quote!(#argument));
    }
    let raises = role == Role::Action && !row.effect.raises.is_empty();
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

fn dt_input(row: &Row) -> Option<(TokenStream, TokenStream)> {
    matches!(row.trigger, Trigger::Update(_)).then(|| (quote!(dt: #DURATION,), quote!(dt,)))
}

/// A call that tests the row's pattern and guard, if it has either.
pub fn guard(
    cx: &Context,
    routines: &mut Routines,
    member: &Member,
    seen: &TokenStream,
    places: &Places,
) -> Option<TokenStream> {
    let (row, event, patterns) = (member.row, &cx.signatures.event, member.row.patterns());
    let tests_event = conditions(row).contains(&Condition::Payload);
    (row.guard.is_some() || tests_event).then_some(())?;
    // A row with fragments also gets the variables that its pattern seems to hide. Hygiene decides which a name means.
    let wanted = Wanted::new(&row.guard, if row.has_fragment() { &[] } else { &patterns });
    let variables = scope::variables(cx, &wanted, member.source);
    let input = tests_event.then(|| (quote!(event: &#event,), quote!(event,))).or(dt_input(row));
    let body = || {
        // An `.await` has been reported.
        let guard = row.guard.as_ref().filter(|guard| guard.facts.awaits.is_none());
        let holds = guard.map_or(quote!(true), |guard| guard_block(row, guard, &variables, &Map::new()));
        if tests_event && cx.form.tests_only_names {
            lone_names::fits_lone_names(cx, row, None, Constness::Plain)
        } else if tests_event {
            payload_test(cx, row, holds)
        } else {
            let dt = patterns.iter().map(|pattern| pattern.immutable());
            quote!(#(#[allow(unused_variables)] let #dt = dt;)* #holds)
        }
    };
    let piece = Piece { role: Role::Guard, part: "_guard", code: row.guard.iter().gather(), wanted, input };
    Some(call(cx, routines, member, (seen, places), piece, &body))
}

/// Whether `event: &Event` fits the row's trigger, and `holds` with what that binds.
fn payload_test(cx: &Context, row: &Row, mut holds: TokenStream) -> TokenStream {
    // Return from inside a match guard, where bindings have their by-value types but nothing has moved yet.
    let by_value = |place: TokenStream, pattern: TokenStream, holds: TokenStream| {
        let allow = user_code::allow_unused(row);
        quote!(match #place { #[allow(unreachable_code)] #allow #pattern if { return #holds } => false, _ => false })
    };
    let (patterns, by_guard) = (row.patterns(), Wanted::new(&row.guard, &[]));
    let used = user_code::used_by(&patterns, row.firing_code());
    if !must_borrow(cx, row, &by_guard) {
        return by_value(quote!(*event), cx.events.of_trigger(row, Pattern::immutable), quote!({ #used #holds }));
    }
    for name in patterns[0].names.iter().filter(|name| by_guard.has(name) && patterns[0].names_a_field(name)) {
        holds = by_value(quote!(*#name), quote!(#name), holds);
    }
    by_value(quote!(event), cx.events.of_trigger(row, Pattern::borrowing), quote!({ #used #holds }))
}

/// Whether the pattern must be matched by reference. By value, one that looks into a `&mut` would borrow it mutably.
///
/// If the guard uses no binding, any field is taken to hide a `&mut`. Otherwise only a declared `&mut` counts, since
/// borrowing changes the types that the guard sees.
fn must_borrow(cx: &Context, row: &Row, by_guard: &Wanted) -> bool {
    let patterns = row.patterns();
    let is_unseen = !patterns.iter().concat_map(|pattern| &pattern.names).any(|name| by_guard.has(name));
    let looks_into_mut = |written: &EventPattern<Use<EventId>>| {
        let both = written.payload.as_ref().zip(cx.model.event(written.event.id).declared.payload.as_ref());
        both.filter(|(pattern, _)| !pattern.bindings.is_empty()).is_some_and(|(pattern, payload)| {
            let options = |label| payload.field(label)?.ty.options_around_mut();
            pattern
                .depths()
                .into_iter()
                .any(|(label, depth)| options(label).or(is_unseen.then_some(0)).is_some_and(|it| depth > it))
        })
    };
    !patterns.iter().any(|pattern| pattern.dereferences()) && row.alternatives().iter().any(looks_into_mut)
}

/// `body`, if the hook's `except` and guard let it run.
pub fn if_hook_applies(
    cx: &Context,
    member: &Member,
    seen: &TokenStream,
    mut guard: Option<TokenStream>,
    body: TokenStream,
) -> TokenStream {
    let mut tests = Vec::new();
    for condition in conditions(member.row) {
        match condition {
            Condition::Except => tests.append(&mut user_code::not_excepted(cx, member, seen)),
            Condition::Guard => tests.extend(guard.take()),
            // A hook has no target and no event.
            Condition::Stack | Condition::Payload => {}
        }
    }
    if tests.is_empty() { body } else { quote!(if #(#tests)&&* { #body }) }
}

pub fn hook(
    cx: &Context,
    routines: &mut Routines,
    member: &Member,
    seen: &TokenStream,
    places: &Places,
) -> TokenStream {
    let call = effect_call(cx, routines, member, seen, places);
    if_hook_applies(cx, member, seen, guard(cx, routines, member, seen, places), call)
}

/// Runs the action and the `raise`s of a hook, or of a row that needs neither payload nor data.
pub fn effect_call(
    cx: &Context,
    routines: &mut Routines,
    member: &Member,
    seen: &TokenStream,
    places: &Places,
) -> TokenStream {
    let (row, input) = (member.row, dt_input(member.row));
    let patterns = if input.is_some() { row.patterns() } else { Vec::new() };
    let body = || {
        let (used, acts) =
            (user_code::used_by(&patterns, &row.guard), user_code::acts(cx, &member.moves[0].row_acts, &Map::new()));
        quote!(#(let #patterns = dt;)* #used #acts)
    };
    let wanted = Wanted::new(row.effect.code(), &patterns);
    let piece = Piece { role: Role::Action, part: "", code: row.effect.code().gather(), wanted, input };
    let call = call(cx, routines, member, (seen, places), piece, &body);
    quote!(#call;)
}
