//! `new`, `restart` and `stop`.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::passes::Given;
use super::user_code::typed;
use super::{clocks, dispatch, moves};
use crate::emit::common::context::Context;
use crate::emit::common::names::{NONE, Names, SOME, passed_on};
use crate::emit::common::pieces::{Access, number};
use crate::emit::common::routines::Routines;
use crate::emit::common::signatures::Signatures;
use crate::emit::common::{contents, copies};
use crate::emit::observe::reports;
use crate::lean::Lean;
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
    let time = slots.keeps_time.then(|| quote!(time: #private::Time::STOPPED,));
    let store = slots.stores(ROOT).then(store).into_iter();
    let remembered = Some(slots.remembering.len()).filter(|&count| count > 0).map(number).into_iter();
    let recent = cx.model.machine.options.history.map(|_| quote!(recent: #core::History::new(),));
    let poisoned = cx.form.can_be_poisoned.then(|| quote!(poisoned: false,));
    let owed = cx.form.can_owe_done.then(|| quote!(owed: #private::Owed::NOTHING,));
    let watch = cx.model.machine.options.inspect.then(|| quote!(watch: #private::Watch::NEW,));
    let phantom = cx.nodes.phantom_field();
    quote! {
        #inner {
            active: #private::Active { first: #first, rest: [#(#rest),*] },
            #time #(store: #store,)* #(last_child: [0; #remembered],)* #recent #poisoned #owed #watch #phantom
        }
    }
}

/// A core in which nothing has been entered yet.
pub fn blank_core(cx: &Context) -> TokenStream {
    core_value(cx, || cx.nodes.new_node(ROOT, &[], |_| None))
}

/// Builds a machine by running `enter` on a blank core.
pub fn started_by(cx: &Context, routines: &mut Routines, enter: &TokenStream) -> TokenStream {
    let Signatures { inner, new_queue, .. } = &cx.signatures;
    let (core, settle, stored) = (blank_core(cx), dispatch::settle(cx, routines), contents::stored(cx, &quote!(core)));
    let value = contents::machine_value(cx, &stored);
    quote! {{
        let mut core: #inner = #core;
        let machine = &mut core;
        #new_queue
        #enter
        #settle
        #value
    }}
}

/// The node of an initial state, as a constant expression.
fn initial_node(cx: &Context, start: &InitialData, state: StateId) -> TokenStream {
    let values = cx.tree[state].data.iter().enumerate().map(|(index, datum)| {
        match (start.given.get(&(state, index)), &datum.default) {
            (None, Some(default)) => typed(default, &datum.ty),
            (name, _) => quote!(#name),
        }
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

pub fn start_methods(cx: &Context, routines: &mut Routines) -> TokenStream {
    let (start, signatures) = (&initial_data(cx), &cx.signatures);
    let (InitialData { parameters: data, arguments: given, .. }, Signatures { arguments, wait, new_queue, .. }) =
        (start, signatures);
    let body = if cx.plan.start.is_const {
        let (forget, value) = (copies::forget_parameters(cx.model), const_start(cx, routines, start));
        quote!(#forget #value)
    } else {
        let enter = moves::print_whole(cx, routines, &cx.plan.lowered.start, &start.given);
        started_by(cx, routines, &enter)
    };
    let mut new = signatures.method("new", data, &quote!(Self));
    if cx.plan.start.is_const && !cx.model.machine.is_async {
        let after_pub = new.into_iter().skip(1);
        new = quote!(pub const #(#after_pub)*);
    }
    let restart = signatures.method("restart", &quote!(&mut self, #data), &quote!());
    let stop = signatures.method("stop", &quote!(mut self,), &quote!());

    let mutable = contents::open_core(cx, routines, Access::Mutable);
    let poison = cx.form.can_be_poisoned.then(|| quote!(machine.poisoned = true;));
    let exit = moves::print_whole(cx, routines, &cx.plan.lowered.stop, &Given::new());
    let leave = Some(exit)
        .filter(|exit| !exit.is_empty())
        .map(|exit| quote!({ let before = machine.active; #new_queue #exit }));
    let drop_data = cx.plan.slots.stores(ROOT).then(|| cx.nodes.new_node(ROOT, &[], |_| None)).into_iter();
    let start_again = reports::keeping_identity(cx, &quote!(*self = Self::new(#given #arguments) #wait;));
    quote! {
        /// Enters the initial states.
        #[inline]
        #[must_use]
        #new {  #body }

        /// Leaves every state, as [`stop`](Self::stop) does, and starts again with no history.
        #[inline]
        #restart { #mutable #poison #leave #(machine.store = #drop_data;)* #start_again }

        /// Leaves every state, saved ones too, and runs their `exit` hooks. Dropping a machine runs none.
        #[inline]
        #stop { #mutable #leave }
    }
}

pub fn default_impl(cx: &Context, routines: &mut Routines) -> Option<TokenStream> {
    cx.plan.start.has_default.then_some(())?;
    let needs_nothing = cx.model.machine.parameters.is_empty() && !cx.model.machine.is_async;
    let body = if needs_nothing { quote!(Self::new()) } else { const_start(cx, routines, &initial_data(cx)) };
    let head = cx.signatures.machine_impl(&quote!(::core::default::Default for));
    Some(quote!(#head { #[inline] fn default() -> Self { #body } }))
}
