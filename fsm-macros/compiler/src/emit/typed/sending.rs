//! The private functions that all typed calls share.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::types;
use crate::analyse::outcomes::Outcomes;
use crate::emit::common::contents;
use crate::emit::common::context::Context;
use crate::emit::common::generics::Scope;
use crate::emit::common::names::{DURATION, ERR, Names, OK, RESULT, USIZE};
use crate::emit::common::pieces::number;
use crate::emit::common::routines::Routines;
use crate::emit::common::signatures::Signatures;
use crate::emit::machine::{dispatch, kept};
use crate::emit::observe::{errors, reports};
use crate::lean::Lean;
use crate::model::{ROOT, StateId};

pub fn wrap(cx: &Context, routines: &mut Routines) -> Ident {
    routines.function("wrap", |_, name| {
        let (Names { state, typed, holder, .. }, scope) = (cx.names, types::holder_scope(cx));
        let (generics, bounds, output) =
            (scope.declared(), scope.where_clause(), types::holding(cx, &quote!(#typed), holder));
        let arms = wrapping_arms(cx, &quote!(#typed), &cx.tree.leaves);
        quote!(fn #name #generics(leaf: #state, holder: #holder) -> #output #bounds { match leaf { #arms } })
    })
}

pub fn wrapped(cx: &Context, leaf: StateId) -> TokenStream {
    let (private, machine, wrapper) = (&cx.names.private, &cx.signatures.machine, types::wrapper(cx, leaf));
    quote!(#wrapper { private: #private::Proof::expect::<#machine>(holder) })
}

pub fn wrapping_arms(cx: &Context, path: &TokenStream, leaves: &[StateId]) -> TokenStream {
    let arms = leaves.iter().map(|&leaf| {
        let (pattern, variant, wrapped) = (cx.states.leaf(leaf), cx.states.variant(leaf), wrapped(cx, leaf));
        quote!(#pattern => #path::#variant(#wrapped),)
    });
    arms.gather()
}

/// Those that do not have the first lane, innermost first.
fn later_regions_around(cx: &Context, home: StateId) -> Vec<StateId> {
    let is_later = |&it: &StateId| it != ROOT && cx.tree.is_region(it) && cx.plan.slots.lanes.of(it).start > 0;
    cx.tree.lineage(home).filter(is_later).gather()
}

/// The first active leaf of the innermost region around `home` that is still active.
pub fn leaf_near(cx: &Context, routines: &mut Routines, home: StateId) -> TokenStream {
    let (Signatures { machine, inner, scopes, .. }, state, private) =
        (&cx.signatures, &cx.names.state, &cx.names.private);
    let regions = later_regions_around(cx, home);
    let core = contents::core_of(cx, routines, &quote!(#private::held::<#machine, _>(&holder)));
    let Some(&innermost) = regions.first() else { return quote!(#core.active.first) };
    let routine = routines.function(&cx.states.routine_for("leaf_near", innermost), |_, name| {
        let (are_active, leaves) = (
            regions.iter().map(|&region| cx.states.is_active(region)),
            regions.iter().map(|&region| cx.states.active_leaf(region)),
        );
        let (generics, bounds) = (scopes.machine.declared(), scopes.machine.where_clause());
        quote! {
            fn #name #generics(machine: &#inner) -> #state #bounds {
                #(if #are_active { #leaves } else)* { machine.active.first }
            }
        }
    });
    quote!(#routine(&#core))
}

/// What a typed call can end in, besides its outcome.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Risk {
    None,
    /// It hands back the proof and the event.
    Rejection,
    /// It hands back the holder and the event, since a kept event may have left the wrapper's leaf.
    RejectionElsewhere,
    /// It gives a `Failed`.
    Failure,
}

/// The type of that, around `held`.
pub fn failed_type(cx: &Context, held: &Ident) -> TokenStream {
    let (core, Signatures { event, error, .. }) = (&cx.names.core, cx.signatures);
    quote!(#core::Failed<#held, #event, #error>)
}

/// Keeps the rounds of a call on the wrapper of `leaf` from offering events that `outcomes` do not allow for. Only a
/// call that was cut short, or a save from another table, leaves such an event.
fn withhold(cx: &Context, outcomes: &Outcomes, leaf: &Ident) -> Option<TokenStream> {
    (!cx.plan.kept.is_empty() && cx.signatures.error.is_none()).then_some(())?;
    let arms = outcomes.kept_in.iter().filter(|(_, events)| !events.is_empty()).map(|(&state, events)| {
        let (leaf, events) = (number(cx.tree[state].leaves.start), events.iter().map(|event| number(event.0)));
        quote!((#leaf, #(#events)|*) => true,)
    });
    let leaves = kept::deciding_leaves(cx);
    Some(quote! {
        if !machine.kept.has_only(#leaves, |event| match (#leaf, event) { #(#arms)* _ => false }) {
            call.withheld = machine.kept.count();
        }
    })
}

/// The value of `body`, which sees the machine in `holder` as `held`.
fn with_held(cx: &Context, body: &TokenStream) -> TokenStream {
    let (private, machine) = (&cx.names.private, &cx.signatures.machine);
    if cx.model.machine.is_async {
        return quote!(({ let held = #private::held_mut::<#machine, _>(&mut holder); #body }));
    }
    quote!(#private::with_held::<#machine, _, _>(&mut holder, |held| #body))
}

/// The generics of a routine that takes the proof of `leaf`.
fn call_scope(cx: &Context, leaf: &Ident) -> Scope {
    let (Names { core, holder, .. }, Signatures { scopes, machine, borrowed, .. }) = (cx.names, cx.signatures);
    let scope = scopes.all.with_lifetime(borrowed.as_ref()).with(holder, quote!(#holder: #core::Holds<#machine>));
    scope.with(leaf, quote!(const #leaf: #USIZE))
}

/// The routine that hands an event to the machine in a proof, and gives the holder.
pub fn send(cx: &Context, routines: &mut Routines, outcomes: &Outcomes, risk: Risk) -> Ident {
    let name = match risk {
        Risk::None | Risk::Failure => "send",
        Risk::Rejection => "try_send",
        Risk::RejectionElsewhere => "try_send_after_kept",
    };
    routines.function(name, |routines, name| {
        let (Names { core, state, holder, .. }, private, leaf) = (cx.names, &cx.names.private, cx.names.fresh("LEAF"));
        let Signatures { machine, event, parameters, arguments, asyncness, wait, .. } = &cx.signatures;
        let (scope, proof) = (call_scope(cx, &leaf), types::proof(cx, &leaf));
        let (generics, bounds) = (scope.declared(), scope.where_clause());
        // The signature knows nothing of a `done` that is owed, so this must not catch up on it.
        let verdict = if cx.form.can_owe_done || cx.signatures.new_call.is_some() {
            let (new_queue, new_call, first_sight) =
                (&cx.signatures.new_queue, errors::begin_call(cx), reports::report_first_sight(cx));
            let (withhold, dispatch) =
                (withhold(cx, outcomes, &leaf), cx.signatures.result(&dispatch::dispatch(cx, routines)));
            quote!({ let machine = &mut held.__core; #first_sight #new_call #new_queue #withhold #dispatch })
        } else {
            let method = if risk == Risk::None { quote!(handle) } else { quote!(try_handle) };
            quote!(<#machine>::#method(held, event, #arguments) #wait)
        };
        let verdict = with_held(cx, &verdict);
        let rejecting = |ty: &TokenStream, value: TokenStream| {
            (
                quote!(#RESULT<#holder, (#ty, #core::Rejected<#state, #event>)>),
                quote!(match #verdict { #OK(()) => #OK(holder), #ERR(rejected) => #ERR((#value, rejected)), }),
            )
        };
        let (output, body) = match risk {
            Risk::None => (quote!(#holder), quote!(let _ = #verdict; holder)),
            Risk::Rejection => rejecting(&proof, quote!(#private::Proof::expect::<#machine>(holder))),
            Risk::RejectionElsewhere => rejecting(&quote!(#holder), quote!(holder)),
            Risk::Failure => {
                let failed = failed_type(cx, holder);
                (
                    quote!(#RESULT<#holder, #failed>),
                    quote!(let verdict = #verdict; #private::or_failed(holder, verdict)),
                )
            }
        };
        quote! {
            #asyncness fn #name #generics(proof: #proof, event: #event, #parameters) -> #output #bounds {
                let mut holder = proof.release::<#machine>();
                #body
            }
        }
    })
}

/// `send`, for a call with one outcome. It gives that wrapper. Most calls are these, and rustc's time goes by what each
/// one's body holds.
pub fn step(cx: &Context, routines: &mut Routines, outcomes: &Outcomes, risk: Risk) -> Ident {
    routines.function(if risk == Risk::Rejection { "try_step" } else { "step" }, |routines, name| {
        let (Names { core, state, holder, .. }, private, send) =
            (cx.names, &cx.names.private, send(cx, routines, outcomes, risk));
        let Signatures { machine, event, parameters, arguments, asyncness, wait, .. } = &cx.signatures;
        let [before, after, source, target] = ["BEFORE", "AFTER", "Source", "Target"].map(|name| cx.names.fresh(name));
        let wrapper = |name: &Ident, leaf: &Ident| {
            let proof = types::proof(cx, leaf);
            quote!(#name: #private::Wrapper<#proof>)
        };
        let mut scope =
            call_scope(cx, &before).with(&after, quote!(const #after: #USIZE)).with(&target, wrapper(&target, &after));
        let (sent, landed) = (
            quote!(#send(proof, event, #arguments) #wait),
            quote!(#private::Wrapper::around(#private::Proof::expect::<#machine>(holder))),
        );
        let (output, body) = match risk {
            Risk::Rejection => {
                scope = scope.with(&source, wrapper(&source, &before));
                let name = quote!(#state::name(&#state::ALL[#before]));
                let rejected = quote!(#private::rejected_by(#private::Wrapper::around(proof), #name, why));
                (
                    quote!(#RESULT<#target, #core::Rejected<#source, #event>>),
                    quote!(match #sent { #OK(holder) => #OK(#landed), #ERR((proof, why)) => #ERR(#rejected) }),
                )
            }
            Risk::Failure => {
                let failed = failed_type(cx, holder);
                (quote!(#RESULT<#target, #failed>), quote!(#sent.map(|holder| #landed)))
            }
            Risk::None | Risk::RejectionElsewhere => (quote!(#target), quote!(let holder = #sent; #landed)),
        };
        let (generics, bounds, proof) = (scope.declared(), scope.where_clause(), types::proof(cx, &before));
        quote!(#asyncness fn #name #generics(proof: #proof, event: #event, #parameters) -> #output #bounds { #body })
    })
}

/// What the `tick` of a wrapper returns.
pub fn ticked_type(cx: &Context) -> TokenStream {
    let Names { typed, holder, .. } = cx.names;
    let any = types::holding(cx, &quote!(#typed), holder);
    cx.signatures.error.as_ref().map_or(any.clone(), |_| {
        let failed = failed_type(cx, holder);
        quote!(#RESULT<#any, #failed>)
    })
}

/// The routine that is the `tick` of the wrapper of `home`, and of the others in its region.
pub fn tick(cx: &Context, routines: &mut Routines, home: StateId) -> Ident {
    let region = later_regions_around(cx, home).first().copied().unwrap_or(ROOT);
    routines.function(&cx.states.routine_for("typed_tick", region), |routines, name| {
        let (private, wrap, near) = (&cx.names.private, wrap(cx, routines), leaf_near(cx, routines, home));
        let Signatures { machine, parameters, arguments, asyncness, wait, error, .. } = &cx.signatures;
        let (leaf, tick) =
            (cx.names.fresh("LEAF"), with_held(cx, &quote!(<#machine>::tick(held, dt, #arguments) #wait)));
        let body = if error.is_some() {
            quote! {
                let verdict = #tick.map(|_| #OK(()));
                #private::or_failed(holder, verdict).map(|holder| #wrap(#near, holder))
            }
        } else {
            quote!(#tick; #wrap(#near, holder))
        };
        let (scope, proof, output) = (call_scope(cx, &leaf), types::proof(cx, &leaf), ticked_type(cx));
        let (generics, bounds) = (scope.declared(), scope.where_clause());
        quote! {
            #asyncness fn #name #generics(proof: #proof, dt: #DURATION, #parameters) -> #output #bounds {
                let mut holder = proof.release::<#machine>();
                #body
            }
        }
    })
}
