//! The ways around the table: `force`, `new_in` and `back`.

use proc_macro2::TokenStream;
use quote::quote;

use super::acts::Given;
use super::start::{self, Start};
use super::{hooks, moves, settling};
use crate::analyse::jumps::{Obstacle, obstacle};
use crate::emit::common::context::Context;
use crate::emit::common::names::{BOOL, ERR, ITERATOR, Names, OK, OPTION, RESULT, SOME};
use crate::emit::common::pieces::{Access, first_of};
use crate::emit::common::routines::Routines;
use crate::emit::common::signatures::{Function, Role, Signatures};
use crate::emit::common::{contents, traits};
use crate::emit::observe::{errors, reports};
use crate::lean::Lean;
use crate::lower::{Course, Move, Route, start_in};
use crate::spelling;

/// The `Refused` for a course that cannot be taken without a row.
fn refused(cx: &Context, course: &Course, route: &Route, minds_stacks: bool) -> Option<TokenStream> {
    let private = &cx.names.private;
    Some(match obstacle(cx.plan, course, route, minds_stacks)? {
        Obstacle::NoDefault(state, datum) => {
            let (state, datum) = (&cx.tree[state].name, spelling::text(&datum.name));
            quote!(#private::needs_data(#state, #datum))
        }
        Obstacle::OnlyPushed(state) => {
            let state = &cx.tree[state].name;
            quote!(#private::only_pushed(#state))
        }
    })
}

/// An expression for whether a running machine can jump to `state`.
fn permission(cx: &Context, routines: &mut Routines, minds_stacks: bool) -> TokenStream {
    let arms = cx.tree.leaves.iter().zip(&cx.plan.lowered.jumps).filter_map(|(&leaf, Move { courses, route, .. })| {
        // The first course enters all that the others do.
        refused(cx, &courses[0], route, minds_stacks)?;
        let verdicts = courses.iter().map(|course| {
            let verdict =
                refused(cx, course, route, minds_stacks).map_or(quote!(#OK(())), |refused| quote!(#ERR(#refused)));
            (moves::condition(cx, routines, course.when), verdict)
        });
        let (pattern, verdict) = (cx.states.leaf(leaf), first_of(verdicts));
        Some(quote!(#pattern => { #verdict }))
    });
    quote!(match state { #(#arms)* _ => #OK(()) })
}

/// Goes to the leaf `state` as a `*` row would.
fn jump(cx: &Context, routines: &mut Routines, is_recorded: bool) -> TokenStream {
    let argument = cx.signatures.call_argument();
    let call = routines.call(Role::Expression, "jump", &quote!(state, #is_recorded, #argument), |routines| {
        let (state, Signatures { new_queue, call_parameter, .. }) = (&cx.names.state, cx.signatures);
        let arms = cx.tree.leaves.iter().zip(&cx.plan.lowered.jumps).map(|(&leaf, jump)| {
            let courses = moves::print(cx, routines, jump, &Given::new());
            let (pattern, steps) = (cx.states.leaf(leaf), moves::follow(cx, &courses, &quote!()));
            quote!(#pattern => { #steps })
        });
        let arms: TokenStream = arms.gather();
        let (first_sight, report) = (reports::report_first_sight(cx), reports::report_jump(cx));
        let trace = reports::trace_move(cx, routines, &quote!(if is_recorded { "forced" } else { "went back" }));
        let hooks = hooks::announce(cx, routines, &quote!(#SOME(from)), None);
        let from = (trace.is_some() || hooks.is_some()).then(|| quote!(let from = machine.active;));
        let rest =
            [settling::drain, settling::catch_up, settling::round].into_iter().filter_map(|step| step(cx, routines));
        let body = quote!(#first_sight #new_queue #from match state { #arms } #trace #report #hooks #(let _ = #rest;)*);
        Function::new(quote!(state: #state, is_recorded: #BOOL, #call_parameter), body)
    });
    quote!(#call;)
}

pub fn force_methods(cx: &Context, routines: &mut Routines) -> Option<TokenStream> {
    cx.model.machine.options.force.then_some(())?;
    let (Names { core, state, .. }, signatures) = (cx.names, &cx.signatures);
    let new_in = signatures.method(
        "new_in",
        &quote!(state: #state,),
        &signatures.or_error(&quote!(#RESULT<Self, #core::Refused>)),
    );
    let force = signatures.method(
        "force",
        &quote!(&mut self, state: #state,),
        &signatures.or_error(&quote!(#RESULT<(), #core::Refused>)),
    );
    let arms = cx.tree.leaves.iter().map(|&leaf| {
        let (pattern, start) = (cx.states.leaf(leaf), start_in(cx.tree, leaf));
        let steps = refused(cx, &start.courses[0], &start.route, true).map_or_else(
            || moves::print_whole(cx, routines, &start, &Given::new()),
            |refused| {
                let result = signatures.result(&quote!(#ERR(#refused)));
                quote!(return #result;)
            },
        );
        quote!(#pattern => { #steps })
    });
    let enter = quote!(match state { #(#arms)* });
    let started = start::started_by(cx, routines, &enter, Start::New);
    let [started, permitted] = [quote!(#OK(#started)), quote!(permission)].map(|value| signatures.result(&value));
    let (new_call, errors) = (
        &signatures.new_call,
        signatures.error.as_ref().map(
            |_| quote!(#[doc = "That is the inner `Result`. The outer one has the first error of the table's code."]),
        ),
    );
    let begin_call = errors::begin_call(cx);
    let (mutable, permission, jump) =
        (contents::open_core(cx, routines, Access::Mutable), permission(cx, routines, true), jump(cx, routines, true));
    Some(quote! {
        /// Starts in `state` instead of the initial one.
        ///
        /// # Errors
        /// If data on the way has no default, or only `push` leads there.
        #errors
        #[allow(unreachable_code)]
        #new_in { #new_call #started }

        /// Goes to `state` as a `*` row would, whether or not the table has one.
        ///
        /// # Errors
        /// If data on the way has no default, or only `push` leads there. Nothing has changed then.
        #errors
        #force {
            #mutable
            #begin_call
            let permission: #RESULT<(), #core::Refused> = #permission;
            if permission.is_ok() { #jump }
            #permitted
        }
    })
}

pub fn history_methods(cx: &Context, routines: &mut Routines) -> Option<TokenStream> {
    cx.model.machine.options.history?;
    let Names { core, state, .. } = cx.names;
    let captures = traits::captures(cx, true);
    let back = cx.signatures.method("back", &quote!(&mut self,), &cx.signatures.or_error(&quote!(#BOOL)));
    let [is_empty, has_moved] = [quote!(false), quote!(permission.is_ok())].map(|value| cx.signatures.result(&value));
    let (new_call, errors) = (errors::begin_call(cx), cx.signatures.errors_doc());
    let ([shared, mutable], permission, jump) = (
        [Access::Shared, Access::Mutable].map(|access| contents::open_core(cx, routines, access)),
        permission(cx, routines, false),
        jump(cx, routines, false),
    );
    Some(quote! {
        /// What [`state`](Self::state) was before it last changed.
        #[must_use]
        pub fn previous(&self) -> #OPTION<#state> { #shared machine.recent.newest().copied() }

        /// The earlier values of [`state`](Self::state), newest first.
        pub fn history(&self) -> impl #ITERATOR<Item = #state> + ::core::clone::Clone + #captures {
            #shared
            #ITERATOR::copied(machine.recent.iter())
        }

        /// Takes the newest state off the history and enters it afresh. Returns `false`, with nothing
        /// changed, if the history is empty or data on the way has no default.
        #errors
        #back {
            #mutable
            #new_call
            let #SOME(&state) = machine.recent.newest() else { return #is_empty };
            let permission: #RESULT<(), #core::Refused> = #permission;
            if permission.is_ok() {
                machine.recent.pop();
                #jump }
            #has_moved
        }
    })
}
