//! Attempts, and the parts of a row that are written out where the row is tried.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use super::bindings::{self, Borrows, Carried, Loan};
use super::guards::{self, Piece, wanted_after_guard};
use super::part_calls::{Call, Caller};
use super::places::Places;
use super::scope::{self, Wanted};
use super::stages::{Kind, Stage};
use super::user_code::{self, RowFunction, enclosed, fallible};
use super::{payloads, view};
use crate::emit::common::awaiting::awaits;
use crate::emit::common::context::Context;
use crate::emit::common::names::{BOOL, DURATION, NONE, OK, OPTION, SOME, U32};
use crate::emit::common::pieces::{Access, duration};
use crate::emit::common::routines::Routines;
use crate::emit::common::signatures::{Function, Role};
use crate::emit::observe::errors::{Clause, blame};
use crate::emit::observe::searches;
use crate::lean::Lean;
use crate::lower::{Condition, Member, conditions};
use crate::model::{ROOT, Row};
use crate::ordered::Map;
use crate::rust::Code;
use crate::syntax::Delay;

/// Whether some of its code is written out in the function that tries it.
pub fn is_written_out(row: &Row) -> bool {
    bindings::carries(row) || row.deadline().is_some_and(|deadline| deadline.delay.code().is_some())
}

/// A call of the function `name`, which tries `members`. It gives each piece of their code its own `self`.
pub fn host(
    cx: &Context,
    routines: &mut Routines,
    name: &str,
    members: &[&Member],
    arguments: &TokenStream,
    define: impl FnOnce(&mut Routines) -> Function,
) -> TokenStream {
    let written_out = members.iter().map(|member| member.row).filter(|row| row.origin.is_own() && is_written_out(row));
    let self_span = written_out.concat_map(Row::code).find_map(|code| code.self_span);
    let path = RowFunction { lint_levels: quote!(), name: name.to_owned(), self_span }.path(
        cx,
        routines,
        |routines, name, receiver| {
            let mut function = define(routines);
            function.body = receiver.iter().map(|it| quote!(let _ = #it;)).chain([function.body]).gather();
            cx.signatures.define(Role::Action, name, receiver.map(|it| quote!(mut #it)), function)
        },
    );
    let view = self_span.map(|_| view::view_of(cx, ROOT, &quote!(machine.active), false));
    cx.signatures.call(Role::Action, &path, view.map(|view| quote!(#view,)), arguments)
}

/// `body`, which holds `code` of the member, as a block in such a function.
pub fn in_host(cx: &Context, member: &Member, code: &[&Code], body: &TokenStream) -> TokenStream {
    let view = code.iter().find_map(|code| code.self_span).map(|span| {
        let view = view::view_of(cx, member.source, &quote!(machine.active), false);
        let receiver = Ident::new("self", span);
        quote!(#receiver = #view;)
    });
    let lint_levels = member.row.attributes.lint_levels();
    quote!({ #view #lint_levels { #body } })
}

/// The same, after binding the variables that are `wanted`.
fn in_scope(
    cx: &Context,
    member: &Member,
    code: &Code,
    (wanted, access): (&Wanted, Access),
    value: &TokenStream,
) -> TokenStream {
    let scope = scope::bind_all(cx, wanted, member.source, access);
    in_host(cx, member, &[code], &quote!(#scope #value))
}

/// Tests the row's pattern and guard, and stores what that binds. Its variables are bound. `event` is a `&mut Option`.
pub fn guard_in_place(cx: &Context, member: &Member, borrows: Borrows) -> Option<TokenStream> {
    let (row, carried, holder) = (member.row, Carried::from_guard(member.row), bindings::held_by_guard(member));
    row.guard.as_ref()?;
    let (loan, body) = (
        Loan { cx, access: Access::Shared, awaits: false, span: carried.span() },
        guards::guard_body(cx, member, &carried.pack(&holder)),
    );
    let mut holds = quote!((|| -> #BOOL { #body })());
    if conditions(row).contains(&Condition::Payload) {
        holds = loan.of_event(&holds);
    }
    if borrows == Borrows::Checked {
        holds = loan.of_variables(&scope::variables(cx, &guards::wanted_by_guard(row), member.source), holds);
    }
    // A `return true` would leave nothing bound.
    let has_bound = (!carried.is_empty()).then(|| quote!(&& #holder.is_some()));
    Some(quote!((#holds #has_bound)))
}

/// That, in the function that tries the row, if the guard binds anything for later clauses.
pub fn carrying_guard(cx: &Context, member: &Member) -> Option<TokenStream> {
    let guard = member.row.guard.as_ref().filter(|_| !Carried::from_guard(member.row).is_empty())?;
    Some(in_scope(
        cx,
        member,
        guard,
        (&guards::wanted_by_guard(member.row), Access::Shared),
        &guard_in_place(cx, member, Borrows::Checked)?,
    ))
}

/// Runs the row's attempt, whose variables are bound. It gives a `bool`, in a `Result` if it can fail.
pub fn attempt_in_place(cx: &Context, member: &Member, borrows: Borrows) -> Option<TokenStream> {
    let (row, attempt) = (member.row, member.row.attempt.as_ref()?);
    let (own, to_firing) = (Carried::from_attempt(row), Carried::to_firing(row));
    let (own_tuple, pack) = (own.tuple(), to_firing.pack(&bindings::held_for_firing(member)));
    let verdict =
        verdict(cx, row, attempt, &if own.is_empty() { quote!() } else { quote!(found = #SOME(#own_tuple);) });
    let [passed, missed] = [true, false].map(|it| if row.attempt_can_fail() { quote!(#OK(#it)) } else { quote!(#it) });
    let body = match (to_firing.is_empty(), own.is_empty()) {
        (true, _) => verdict,
        (_, true) => quote!(let verdict = #verdict; if let #passed = verdict { #pack } verdict),
        // A `return true` leaves nothing bound.
        _ => quote! {
            let mut found = #NONE;
            let verdict = #verdict;
            match (verdict, found) {
                (verdict, #SOME(#own_tuple)) => { #pack verdict }
                (#passed, #NONE) => #missed,
                (verdict, #NONE) => verdict,
            }
        },
    };
    let variables = scope::variables(cx, &wanted_after_guard(row, attempt), member.source);
    let loan = Loan { cx, access: Access::Mutable, awaits: awaits(cx.model, attempt), span: own.span() };
    let from_guard = Carried::from_guard(row).unpack(cx, &bindings::held_by_guard(member));
    let value = payloads::with_bindings(cx, row, attempt, &loan, &quote!({ #from_guard #body }));
    // A hook's action uses the same variables, so the attempt must not move them.
    let is_lent = borrows == Borrows::Checked && (row.is_hook() || !own.is_empty());
    Some(if is_lent { loan.of_variables(&variables, value) } else { value })
}

/// Whether `attempt` passes. If it has a `let`, it then runs `then` with the bindings.
fn verdict(cx: &Context, row: &Row, attempt: &Code, then: &TokenStream) -> TokenStream {
    let core = &cx.names.core;
    // With its span, a value of another type is reported at the code.
    let asking = |code: &Code| {
        let given = Ident::new("given", code.place.start);
        (given.clone(), quote!(#core::PassesOrNot::passes(#given)))
    };
    let value = if row.chains.attempt.is_empty() {
        user_code::terminated(attempt, &Map::new())
    } else {
        let holds = |link: &Code| {
            let ((given, passes), link) = (asking(link), user_code::terminated(link, &Map::new()));
            quote!({
                #[allow(unused_variables, clippy::diverging_sub_expression)]
                let #given = #link
                #[allow(unreachable_code)]
                #passes
            })
        };
        let chain = bindings::chain(&row.chains.attempt, &row.firing_code().gather::<Vec<_>>(), &holds, then);
        quote!(#chain;)
    };
    let ((given, passes), statement) =
        (asking(attempt), quote!(#[allow(clippy::diverging_sub_expression)] let value = #value));
    if row.can_fail_in(attempt) {
        let result = fallible(cx, awaits(cx.model, attempt), &quote!(_), &statement, &quote!(value));
        quote!((#result).map(|#given| #passes))
    } else {
        let value =
            enclosed(cx, &[attempt], awaits(cx.model, attempt), &quote!(#statement #[allow(unreachable_code)] value));
        quote!({ #[allow(unused_variables)] let #given = #value; #[allow(unreachable_code)] #passes })
    }
}

/// `verdict` as a condition. After an error, that is `on_error`.
pub fn passes(cx: &Context, row: &Row, verdict: &TokenStream, on_error: &TokenStream) -> TokenStream {
    if !row.attempt_can_fail() {
        return quote!((#verdict));
    }
    let blame = blame(cx, row, Clause::Attempt);
    quote!(({
        let verdict = #verdict;
        #blame
        match call.ok(verdict) { #SOME(passes) => passes, #NONE => { #on_error } }
    }))
}

/// [`attempt`], where the row is tried.
pub fn reported_attempt(
    cx: &Context,
    routines: &mut Routines,
    member: &Member,
    on_error: &TokenStream,
) -> Option<TokenStream> {
    Some(searches::tested(cx, member.row, Condition::Attempt, attempt(cx, routines, member, on_error)?))
}

/// The attempt of a row that is no hook, as a condition.
pub fn attempt(cx: &Context, routines: &mut Routines, member: &Member, on_error: &TokenStream) -> Option<TokenStream> {
    let (row, attempt) = (member.row, member.row.attempt.as_ref()?);
    if let Some(call) = Call::of(Stage::of(member, Kind::Attempt)) {
        return Some(passes(
            cx,
            row,
            &call.holds(cx, Caller::Machine(&quote!(machine.active), &Places::default())),
            on_error,
        ));
    }
    let (wanted, body) = (wanted_after_guard(row, attempt), attempt_in_place(cx, member, Borrows::Checked)?);
    if bindings::carries(row) {
        return Some(passes(cx, row, &in_scope(cx, member, attempt, (&wanted, Access::Mutable), &body), on_error));
    }
    let (_, event) = cx.signatures.given_event(cx.names);
    let input = if row.alternatives().is_empty() {
        payloads::input_parameter(cx, row)
    } else {
        Some((quote!(event: &mut #OPTION<#event>,), quote!(event,)))
    };
    let output = if row.attempt_can_fail() { cx.signatures.or_error(&quote!(#BOOL)) } else { quote!(#BOOL) };
    let piece =
        Piece { role: Role::Action, part: "_attempt", code: vec![attempt], wanted, input, output: Some(output) };
    let call =
        guards::call(cx, routines, member, (&quote!(machine.active), &Places::default()), piece, &|| body.clone());
    Some(passes(cx, row, &call, on_error))
}

/// The time after `defer for`, which is `code` and has the type `ty`. Its variables are bound.
pub fn deadline_in_place(cx: &Context, member: &Member, code: &Code, ty: &TokenStream) -> TokenStream {
    let loan = Loan { cx, access: Access::Mutable, awaits: awaits(cx.model, code), span: Span::call_site() };
    let bound = Carried::to_firing(member.row).unpack(cx, &bindings::held_for_firing(member));
    let value = enclosed(cx, &[code], awaits(cx.model, code), &user_code::typed(code, ty));
    payloads::with_bindings(cx, member.row, code, &loan, &quote!({ #bound #value }))
}

/// What a `defer for` that has matched gives the event.
pub fn deadline(cx: &Context, member: &Member, delay: &Delay) -> TokenStream {
    let (row, private) = (member.row, &cx.names.private);
    let evaluated = |code: &Code, ty: TokenStream| {
        if let Some(call) = Call::of(Stage::of(member, Kind::Deadline)) {
            return call.value(cx, Caller::Machine(&quote!(machine.active), &Places::default()));
        }
        let value = deadline_in_place(cx, member, code, &ty);
        in_scope(cx, member, code, (&wanted_after_guard(row, code), Access::Mutable), &value)
    };
    let (unit, length) = match delay {
        Delay::Time(time) => (quote!(Time), duration(*time)),
        Delay::TimeFrom(code) => (quote!(Time), evaluated(code, quote!(#DURATION))),
        Delay::Ticks(count) => (quote!(Ticks), quote!(#count)),
        Delay::TicksFrom(code) => (quote!(Ticks), evaluated(code, quote!(#U32))),
    };
    quote!(#private::Left::#unit(#length))
}
