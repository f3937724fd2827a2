//! `new`, `restart` and `stop`.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::acts::Given;
use super::{clocks, hooks, moves, settling, storage, values};
use crate::emit::common::context::Context;
use crate::emit::common::names::{NONE, Names, OK, SOME, passed_on};
use crate::emit::common::pieces::{Access, number};
use crate::emit::common::routines::Routines;
use crate::emit::common::signatures::Signatures;
use crate::emit::common::{contents, copies};
use crate::emit::observe::{errors, reports};
use crate::lean::Lean;
use crate::lower::Position;
use crate::model::{ROOT, StateId};

/// The data that `new` must be given.
pub struct InitialData {
    given: Given,
    /// Both lists end in a comma.
    pub parameters: TokenStream,
    pub arguments: TokenStream,
}

pub fn initial_data(cx: &Context) -> InitialData {
    let needed = &cx.plan.start.needed;
    let data = needed.iter().map(|&(state, index)| &cx.tree[state].data[index]);
    let (names, types): (Vec<Ident>, Vec<_>) = data.map(|datum| (passed_on(&datum.name), &datum.ty)).unzip();
    InitialData {
        given: needed.iter().copied().zip(names.iter().cloned()).gather(),
        parameters: quote!(#(#names: #types,)*),
        arguments: quote!(#(#names,)*),
    }
}

/// The core with the initial leaves, and with `store` as the node of the root.
fn core_value(cx: &Context, store: impl FnOnce() -> TokenStream) -> TokenStream {
    let (Names { core, inner, .. }, private, slots) = (cx.names, &cx.names.private, &cx.plan.slots);
    let mut lanes = vec![quote!(#NONE); slots.lanes.total()];
    for &leaf in cx.plan.start.states.iter().filter(|&&state| cx.tree[state].is_leaf()) {
        let (lane, leaf) = (slots.lanes.of(leaf).start, cx.states.leaf(leaf));
        lanes[lane] = if lane == 0 { leaf } else { quote!(#SOME(#leaf)) };
    }
    let (first, rest) = (&lanes[0], &lanes[1..]);
    let time = storage::time_type(cx).map(|ty| quote!(time: <#ty>::STOPPED,));
    let store = slots.stores(ROOT).then(store).into_iter();
    let remembered = Some(slots.remembering.len()).filter(|&count| count > 0).map(number).into_iter();
    let recent = cx.model.machine.options.history.map(|_| quote!(recent: #core::History::new(),));
    let kept = cx.plan.kept.first().map(|_| quote!(kept: #private::Kept::empty(),));
    let poisoned = cx.form.can_be_poisoned.then(|| quote!(poisoned: false,));
    let owed = cx.form.can_owe_done.then(|| quote!(owed: #private::Owed::NOTHING,));
    let watch = cx.model.machine.options.inspect.then(|| quote!(watch: #private::Watch::NEW,));
    let phantom = cx.nodes.phantom_field();
    quote! {
        #inner {
            active: #private::Active { first: #first, rest: [#(#rest),*] },
            #time #(store: #store,)*
            #kept #(last_child: [0; #remembered],)* #recent #poisoned #owed #watch #phantom
        }
    }
}

/// A core in which nothing has been entered yet.
pub fn blank_core(cx: &Context) -> TokenStream {
    core_value(cx, || cx.nodes.new_node(ROOT, &[], |_| None))
}

/// Whether a start is the machine's first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    New,
    /// It reads `from`, the leaves before.
    Again,
}

/// Builds a machine by running `enter` on a blank core.
pub fn started_by(cx: &Context, routines: &mut Routines, enter: &TokenStream, start: Start) -> TokenStream {
    let Signatures { inner, new_queue, error, .. } = &cx.signatures;
    let (core, stored) = (blank_core(cx), contents::stored(cx, &quote!(core)));
    let (before, report, (take_watch, give_watch)) = match start {
        Start::New => (quote!(#NONE), quote!(), (None, None)),
        Start::Again => (quote!(#SOME(from)), reports::report_restart(cx, routines), reports::hand_over_watch(cx)),
    };
    let hooks = hooks::announce(cx, routines, &before, None).map(|hooks| {
        let change = moves::note_change(cx, Position::ChildOf(ROOT));
        quote!(#change #hooks)
    });
    let (settle, value) = (settling::settle_quietly(cx, routines, None), contents::machine_value(cx, &stored));
    // The caller gets no machine that it could stop.
    let undo = error.as_ref().filter(|_| start == Start::New).and_then(|_| leave(cx, routines)).into_iter();
    quote! {{
        #take_watch
        let mut core: #inner = #core;
        let machine = &mut core;
        #give_watch
        #new_queue
        #enter
        #report
        #hooks
        #settle
        #(if call.has_failed() #undo)*
        #value
    }}
}

/// A block that runs every `exit` hook, if there is any.
fn leave(cx: &Context, routines: &mut Routines) -> Option<TokenStream> {
    let (new_queue, exit) =
        (&cx.signatures.new_queue, moves::print_whole(cx, routines, &cx.plan.lowered.stop, &Given::new()));
    (!exit.is_empty()).then(|| quote!({ let before = machine.active; #new_queue #exit }))
}

/// The node of an initial state, as a constant expression.
fn initial_node(cx: &Context, start: &InitialData, state: StateId) -> TokenStream {
    let values = cx.tree[state].data.iter().enumerate().map(|(index, datum)| {
        let default = || values::default_in_place(cx, datum, cx.tree.parent(state)).map(|(value, _)| value);
        start.given.get(&(state, index)).map(|name| quote!(#name)).or_else(default).unwrap_or_default()
    });
    cx.nodes.new_node(state, &values.gather::<Vec<_>>(), |holder| {
        let child = if cx.tree.is_region(holder) { holder } else { cx.tree[state].children[0] };
        cx.plan.slots.stores(child).then(|| cx.nodes.filled_slot(child, &initial_node(cx, start, child)))
    })
}

fn const_start(cx: &Context, routines: &mut Routines, start: &InitialData) -> TokenStream {
    let (core, states) = (core_value(cx, || initial_node(cx, start, ROOT)), cx.plan.start.states.iter());
    let time: TokenStream = states
        .concat_map(|&state| [clocks::start_clock(cx, state), clocks::start_timers(cx, routines, state)])
        .gather();
    if time.is_empty() {
        return contents::machine_value(cx, &contents::stored(cx, &core));
    }
    let value = contents::machine_value(cx, &quote!(machine));
    quote!(let mut machine = #core; #time #value)
}

fn new_method(cx: &Context, routines: &mut Routines, start: &InitialData) -> TokenStream {
    let signatures = cx.signatures;
    let body = if cx.plan.start.is_const {
        let (forget, value) = (copies::forget_parameters(cx.model), const_start(cx, routines, start));
        if signatures.error.is_some() { quote!(#forget #OK({ #value })) } else { quote!(#forget #value) }
    } else {
        let (new_call, enter) =
            (&signatures.new_call, moves::print_whole(cx, routines, &cx.plan.lowered.start, &start.given));
        let value = signatures.result(&started_by(cx, routines, &enter, Start::New));
        quote!(#new_call #value)
    };
    let mut new = signatures.method("new", &start.parameters, &signatures.or_error(&quote!(Self)));
    if cx.plan.start.is_const && !cx.model.machine.is_async {
        let after_pub = new.into_iter().skip(1);
        new = quote!(pub const #(#after_pub)*);
    }
    let errors = signatures.errors_doc_with("The states are then left again, as by `stop`.");
    let must_use = signatures.must_use();
    quote! {
        /// Enters the initial states.
        #errors
        #[inline]
        #must_use
        #new { #body }
    }
}

/// The end of `restart`.
fn start_again(cx: &Context, routines: &mut Routines, start: &InitialData) -> TokenStream {
    let (Signatures { arguments, wait, new_call, .. }, given) = (cx.signatures, &start.arguments);
    if new_call.is_none() && !reports::is_observed(cx) {
        return quote!(*self = Self::new(#given #arguments) #wait;);
    }
    let enter = moves::print_whole(cx, routines, &cx.plan.lowered.start, &start.given);
    let value = started_by(cx, routines, &enter, Start::Again);
    quote!(let from = machine.active; *self = #value;)
}

pub fn start_methods(cx: &Context, routines: &mut Routines) -> TokenStream {
    let (start, signatures) = (&initial_data(cx), cx.signatures);
    let (new, data, output) = (new_method(cx, routines, start), &start.parameters, signatures.or_error(&quote!()));
    let restart = signatures.method("restart", &quote!(&mut self, #data), &output);
    let stop = signatures.method("stop", &quote!(mut self,), &output);
    let (mutable, leave) = (contents::open_core(cx, routines, Access::Mutable), leave(cx, routines));
    let poison = cx.form.can_be_poisoned.then(|| quote!(machine.poisoned = true;));
    let drop_data = cx.plan.slots.stores(ROOT).then(|| cx.nodes.new_node(ROOT, &[], |_| None)).into_iter();
    let drop_kept = cx.plan.kept.first().map(|_| quote!(machine.kept.clear();));
    let start_again = start_again(cx, routines, start);
    let (new_call, errors, result) = (errors::begin_call(cx), signatures.errors_doc(), signatures.result(&quote!()));
    quote! {
        #new

        /// Leaves every state, as [`stop`](Self::stop) does, and starts again with no history.
        #errors
        #[inline]
        #restart { #mutable #new_call #poison #leave #(machine.store = #drop_data;)* #drop_kept #start_again #result }

        /// Leaves every state, saved ones too, and runs their `exit` hooks. Dropping a machine runs none.
        #errors
        #[inline]
        #stop { #mutable #new_call #leave #result }
    }
}

pub fn default_impl(cx: &Context, routines: &mut Routines) -> Option<TokenStream> {
    cx.plan.start.has_default.then_some(())?;
    let needs_nothing =
        cx.model.machine.parameters.is_empty() && !cx.model.machine.is_async && cx.signatures.error.is_none();
    let body = if needs_nothing { quote!(Self::new()) } else { const_start(cx, routines, &initial_data(cx)) };
    let head = cx.signatures.machine_impl(&quote!(::core::default::Default for));
    Some(quote!(#head { #[inline] fn default() -> Self { #body } }))
}
