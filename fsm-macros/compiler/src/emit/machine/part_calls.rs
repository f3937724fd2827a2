//! Calls of a part's functions, from a machine or from a part that uses it.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::inputs::{self, Inputs, Needs, Side};
use super::places::Places;
use super::scope::{self, Wanted};
use super::stages::{Handover, Kind, Stage};
use super::{bindings, part_arguments, part_events, view};
use crate::emit::common::context::Context;
use crate::emit::common::names::{FROM, NONE};
use crate::emit::common::pieces::{Access, number};
use crate::emit::observe::errors::{Clause, blame};
use crate::lean::Lean;
use crate::lower::{Response, response};
use crate::model::{StateId, Trigger};
use crate::rust::with_hygiene;
use crate::syntax::{Datum, Included};

/// Where a call stands.
#[derive(Clone, Copy)]
pub enum Caller<'a> {
    /// In a machine, with the leaves that `self` shows and the places of its variables.
    Machine(&'a TokenStream, &'a Places),
    /// The same, where the variables are bound.
    Acts(&'a TokenStream),
    /// In the function that another part has for the same stage.
    Part,
}

pub struct Call<'a> {
    pub stage: Stage<'a>,
    included: &'a Included,
}

impl<'a> Call<'a> {
    /// `None` if the row is the table's own, or has no such stage.
    pub fn of(stage: Option<Stage<'a>>) -> Option<Self> {
        Some(Self { stage: stage?, included: &stage?.row().origin.outermost()?.included })
    }

    /// The table's variables that it needs.
    pub fn needs(&self) -> Wanted {
        Needs::after(self.stage.wanted(), &self.stage.row().origin.0).all
    }

    /// The variable in which the stage waits, if it is a closure.
    pub fn holder(stage: Stage) -> Ident {
        match stage.kind {
            Kind::Acts(arm) if !stage.row().target.arms().is_empty() => arm_holder(arm),
            Kind::Attempt => bindings::held_by_guard(stage.member),
            _ => bindings::held_for_firing(stage.member),
        }
    }

    /// A block for what the stage gives.
    pub fn value(&self, cx: &Context<'a>, caller: Caller) -> TokenStream {
        let (stage, private, path) = (self.stage, &cx.names.private, &self.included.written.path);
        let (access, inputs) = (access(stage), Inputs::of(cx, stage, Side::Called));
        let view = stage.takes_view().then(|| self.view(cx, caller));
        let (mut before, event) = self.event(cx, caller);
        let values = part_arguments::values(cx, self.included, &inputs, access);
        let dt = stage.takes_dt().then(|| quote!(dt));
        let all = view.into_iter().chain(event).chain(dt).chain(values);
        let (wait, holder) = (stage.awaits(cx).then(|| quote!(.await)), Self::holder(stage));
        let (call, mut after) = if stage.is_closure() {
            let [release, refill] = self.release_and_refill(cx, caller);
            before.extend(release);
            (quote!(#private::proceed(#holder, (#(#all,)*)) #wait), refill)
        } else {
            let (name, witness) = (inputs::function_name(cx, stage, Side::Called), has_witness(cx, stage));
            let witness = witness.then(|| quote!(::core::marker::PhantomData));
            (quote!(#path::#name(#(#all,)* #witness) #wait), quote!())
        };
        if stage.handover(cx) == Some(Handover::Returned) {
            after.extend(quote!(let (given, returned) = given; *event = returned.map(#FROM::from);));
        }
        if stage.can_fail() {
            let convert = self.error_conversion(cx);
            after.extend(quote!(let given = given.map_err(#convert);));
        }
        let call = in_scope(cx, caller, self.included, &inputs, (&self.needs(), stage.member.source, access), &call);
        if before.is_empty() && after.is_empty() { call } else { quote!({ #before let given = #call; #after given }) }
    }

    /// What comes before and after a closure runs. Its variable gets a value again, since a search can be in a loop.
    ///
    /// The lifetimes of one that awaits are also in the types of the closures before it. Its arguments stay borrowed
    /// while any of those variables has a value, so they go first.
    fn release_and_refill(&self, cx: &Context, caller: Caller) -> [TokenStream; 2] {
        let (stage, none) = (self.stage, NONE);
        let borrows_on = stage.awaits(cx) && !matches!(caller, Caller::Part);
        let earlier: Vec<Ident> = stage.earlier().into_iter().filter(|_| borrows_on).map(Self::holder).gather();
        let is_arm = matches!(stage.kind, Kind::Acts(_)) && !stage.row().target.arms().is_empty();
        let all: Vec<Ident> = earlier.iter().cloned().chain((!is_arm).then(|| Self::holder(stage))).gather();
        let refill = (!all.is_empty()).then(|| quote!(#[allow(unused_assignments)] { #(#all = #none;)* }));
        [quote!(#(::core::mem::drop(#earlier);)*), quote!(#refill)]
    }

    /// What must come before the call, and the argument for the event.
    fn event(&self, cx: &Context, caller: Caller) -> (TokenStream, Option<TokenStream>) {
        let (private, row) = (&cx.names.private, self.stage.row());
        let converted = || part_events::as_parts(cx, self.included, row);
        let argument = self.stage.handover(cx).map(|handover| match (handover, caller) {
            (Handover::Fields, Caller::Part) => quote!(fields),
            (Handover::Fields, _) => part_events::field_references(cx, self.included, row),
            (Handover::Lent, _) => quote!(&mut converted.event),
            (Handover::Returned, _) => {
                let converted = converted();
                quote!(event.take().map(|event| #converted))
            }
            (Handover::Taken, _) => converted(),
        });
        let lent = (self.stage.handover(cx) == Some(Handover::Lent)).then(converted).into_iter();
        (quote!(#(let mut converted = #private::Converted::new(&mut *event, |event| #lent);)*), argument)
    }

    /// The part's `self`.
    fn view(&self, cx: &Context, caller: Caller) -> TokenStream {
        let (path, member) = (&self.included.written.path, self.stage.member);
        let leaves = self.included.leaves.iter().filter_map(|name| cx.model.state_named(name));
        let (Caller::Machine(seen, _) | Caller::Acts(seen)) = caller else {
            let ranges = leaves.map(|state| cx.tree[state].leaves.clone().map(number));
            let leaves = ranges.map(|indices| quote!(#(self.leaves[#indices])||*));
            return quote!(#path::__view(self.clock, [#(#leaves),*]));
        };
        let is_update = matches!(member.row.trigger, Trigger::Update(_));
        let slots = &cx.plan.slots.clocks;
        let reads_leaf = member.row.reads_leaf_clock && member.row.reads_clock();
        let slot = if reads_leaf { Some(slots.of(member.source).start) } else { view::clock_slot(cx, member.source) };
        let (clock, leaves) = (view::clock(cx, slot, is_update), leaves.map(|state| cx.states.is_among(seen, state)));
        quote!(#path::__view(#clock, [#(#leaves),*]))
    }

    fn error_conversion(&self, cx: &Context) -> TokenStream {
        let (core, path, own) = (&cx.names.core, &self.included.written.path, &cx.signatures.error);
        let convert = quote_spanned!(self.included.written.name.span()=> #core::part_error::<#path, _, _>(error));
        let error = Ident::new("error", self.included.written.name.span());
        quote!(|#error| -> #own { #convert })
    }

    /// Binds `names` to what the stage gives in `value`, and takes in its raised events and its errors.
    pub fn unpack(&self, cx: &Context, names: &[Ident], value: &TokenStream) -> TokenStream {
        let raised = (self.stage.raises() > 0).then(|| quote!(raised)).into_iter().gather::<Vec<_>>();
        let noted = self.stage.notes_errors().then(|| self.error_conversion(cx)).into_iter().gather::<Vec<_>>();
        let (errors, from) = (noted.first().map(|_| quote!(errors,)), FROM);
        if names.is_empty() && raised.is_empty() && noted.is_empty() {
            return quote!(#value;);
        }
        let clause = if response(self.stage.row()) == Response::Reject { Clause::Reject } else { Clause::Action };
        let blame = errors.as_ref().and_then(|_| blame(cx, self.stage.row(), clause));
        quote! {
            let (#(#names,)* #(#raised,)* #errors) = #value;
            #(#raised.hand_to(|event| queue.raise(#from::from(event)));)*
            #blame
            #(call.take_in(errors, #noted);)*
        }
    }

    /// For a test: whether it holds. What it binds is stored.
    pub fn holds(&self, cx: &Context<'a>, caller: Caller) -> TokenStream {
        let value = self.value(cx, caller);
        let Some(holder) = self.stage.later().first().map(|&later| Self::holder(later)) else { return value };
        let store = quote!({ #holder = given; #holder.is_some() });
        if self.stage.can_fail() {
            quote!((#value).map(|given| #store))
        } else {
            quote!({ let given = #value; #store })
        }
    }

    /// The same, where nothing is kept.
    pub fn would_hold(&self, cx: &Context<'a>, caller: Caller) -> TokenStream {
        let value = self.value(cx, caller);
        if self.stage.later().is_empty() { value } else { quote!((#value).is_some()) }
    }
}

/// Rust cannot tie the lifetimes of a future to those of a closure's arguments, so they are the function's. It learns
/// from a `PhantomData` which of them outlive which.
pub fn has_witness(cx: &Context, head: Stage) -> bool {
    head.chain().into_iter().any(|stage| stage.is_closure() && stage.awaits(cx))
}

/// The variable that has the closure for an arm, or `()`, if that arm was chosen.
pub fn arm_holder(arm: usize) -> Ident {
    format_ident!("arm_{}", arm + 1)
}

pub fn access(stage: Stage) -> Access {
    if stage.kind == Kind::Test { Access::Shared } else { Access::Mutable }
}

/// `call`, after the variables that are `wanted` in `source`.
fn in_scope(
    cx: &Context,
    caller: Caller,
    included: &Included,
    inputs: &Inputs,
    (wanted, source, access): (&Wanted, StateId, Access),
    call: &TokenStream,
) -> TokenStream {
    let (Caller::Machine(seen, _) | Caller::Acts(seen)) = caller else { return call.clone() };
    let (mut scope, mut call) = (part_arguments::bind_self(cx, included, &inputs.parameters, seen), call.clone());
    if let Caller::Machine(_, places) = caller {
        let variables = scope::variables(cx, wanted, source);
        scope.extend(scope::bind_variables(cx, places, &variables, access));
        call = with_hygiene(call, &scope::shared_hygiene(places, &variables));
    }
    // The temporaries of the arguments must go before the variables.
    if scope.is_empty() { call } else { quote!(({ #scope let given = #call; given })) }
}

/// The value of a default that a part has written, and the table's variables that it needs. It sees the data of
/// `parent`.
pub fn default_of(cx: &Context, caller: Caller, datum: &Datum, parent: StateId) -> Option<(TokenStream, Wanted)> {
    let (hop, default) = (datum.origin.outermost()?, datum.default.as_ref()?);
    let (path, name) = (&hop.included.written.path, inputs::default_name(hop.index));
    if default.is_literal() {
        return Some((quote!(#path::#name()), Wanted::new([], &[])));
    }
    let wanted = || Wanted::new([default], &[]);
    let inputs = Inputs::new(cx, Some((&datum.origin, Side::Called)), wanted(), parent, &|_| false);
    let values = part_arguments::values(cx, &hop.included, &inputs, Access::Mutable);
    let wait = (datum.origin.author()?.is_async && default.may_await()).then(|| quote!(.await));
    let (needs, call) = (Needs::after(wanted(), &datum.origin.0).all, quote!(#path::#name(#(#values),*) #wait));
    Some((in_scope(cx, caller, &hop.included, &inputs, (&needs, parent, Access::Mutable), &call), needs))
}
