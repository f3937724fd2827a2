//! `new`, `restart` and `stop`.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::names::{NONE, Names, SOME};
use super::passes::{Given, Pass};
use super::signatures::{Signatures, passed_on};
use super::storage::Access;
use super::user_code::typed;
use super::{Emitter, number};
use crate::model::{ROOT, StateId};
use crate::plan::Route;
use crate::syntax::Hook;

/// The data that `new` must be given.
pub struct InitialData {
    given: Given,
    /// Both lists end in a comma.
    pub parameters: TokenStream,
    pub arguments: TokenStream,
}

impl Emitter<'_> {
    pub(super) fn initial_data(&self) -> InitialData {
        let needed = &self.plan.start.needed;
        let data = needed.iter().map(|&(state, index)| &self.tree[state].data[index]);
        let (names, types): (Vec<Ident>, Vec<_>) = data.map(|datum| (passed_on(&datum.name), &datum.ty)).unzip();
        InitialData {
            given: needed.iter().copied().zip(names.iter().cloned()).collect(),
            parameters: quote!(#(#names: #types,)*),
            arguments: quote!(#(#names,)*),
        }
    }

    /// The core with the initial leaves, and with `store` as the node of the root.
    fn core_value(&self, store: impl FnOnce() -> TokenStream) -> TokenStream {
        let (Names { core, inner, .. }, private, slots) = (self.names, &self.private, &self.plan.slots);
        let mut lanes = vec![quote!(#NONE); slots.lanes.total()];
        for &leaf in self.plan.start.states.iter().filter(|&&state| self.tree[state].is_leaf()) {
            let (lane, leaf) = (slots.lanes.of(leaf).start, self.leaf(leaf));
            lanes[lane] = if lane == 0 { leaf } else { quote!(#SOME(#leaf)) };
        }
        let (first, rest) = (&lanes[0], &lanes[1..]);
        let time = slots.keeps_time.then(|| quote!(time: #private::Time::STOPPED,));
        let store = slots.stores(ROOT).then(store).into_iter();
        let remembered = Some(slots.remembering.len()).filter(|&count| count > 0).map(number).into_iter();
        let recent = self.model.machine.options.history.map(|_| quote!(recent: #core::History::new(),));
        let poisoned = self.can_be_poisoned.then(|| quote!(poisoned: false,));
        let owed = self.can_owe_done.then(|| quote!(owed: #private::Owed::NOTHING,));
        let watch = self.model.machine.options.inspect.then(|| quote!(watch: #private::Watch::NEW,));
        let phantom = self.phantom_field();
        quote! {
            #inner {
                active: #private::Active { first: #first, rest: [#(#rest),*] },
                #time #(store: #store,)* #(last_child: [0; #remembered],)* #recent #poisoned #owed #watch #phantom
            }
        }
    }

    /// A core in which nothing has been entered yet.
    pub(super) fn blank_core(&self) -> TokenStream {
        self.core_value(|| self.new_node(ROOT, &[], |_| None))
    }

    /// Builds a machine by running `enter` on a blank core.
    pub(super) fn started_by(&self, enter: &TokenStream) -> TokenStream {
        let Signatures { inner, new_queue, .. } = &self.signatures;
        let (core, settle, stored) = (self.blank_core(), self.settle(), self.stored(&quote!(core)));
        quote! {{
            let mut core: #inner = #core;
            let machine = &mut core;
            #new_queue
            #enter
            #settle
            Self { __core: #stored }
        }}
    }

    /// The node of an initial state, as a constant expression.
    fn initial_node(&self, start: &InitialData, state: StateId) -> TokenStream {
        let values = self.tree[state].data.iter().enumerate().map(|(index, datum)| {
            match (start.given.get(&(state, index)), &datum.default) {
                (None, Some(default)) => typed(default, &datum.ty),
                (name, _) => quote!(#name),
            }
        });
        self.new_node(state, &values.collect::<Vec<_>>(), |holder| {
            let child = if self.tree.is_region(holder) { holder } else { self.tree[state].children[0] };
            self.plan.slots.stores(child).then(|| self.filled_slot(child, &self.initial_node(start, child)))
        })
    }

    fn const_start(&self, start: &InitialData) -> TokenStream {
        let (core, states) = (self.core_value(|| self.initial_node(start, ROOT)), self.plan.start.states.iter());
        let time: TokenStream = states.flat_map(|&state| [self.start_clock(state), self.start_timers(state)]).collect();
        if time.is_empty() {
            let stored = self.stored(&core);
            return quote!(Self { __core: #stored });
        }
        quote!(let mut machine = #core; #time Self { __core: machine })
    }

    pub(super) fn start_methods(&self) -> TokenStream {
        let (start, signatures) = (&self.initial_data(), &self.signatures);
        let (InitialData { parameters: data, arguments: given, .. }, Signatures { arguments, wait, new_queue, .. }) =
            (start, signatures);
        let body = if self.plan.start.is_const {
            let (forget, value) = (self.forget_parameters(), self.const_start(start));
            quote!(#forget #value)
        } else {
            self.started_by(&self.arrive(self.plan.start.states[0], &Route::default(), &start.given, &quote!()))
        };
        let mut new = signatures.method("new", data, &quote!(Self));
        if self.plan.start.is_const && !self.model.machine.is_async {
            let after_pub = new.into_iter().skip(1);
            new = quote!(pub const #(#after_pub)*);
        }
        let restart = signatures.method("restart", &quote!(&mut self, #data), &quote!());
        let stop = signatures.method("stop", &quote!(mut self,), &quote!());

        let mutable = self.open_core(Access::Mutable);
        let poison = self.can_be_poisoned.then(|| quote!(machine.poisoned = true;));
        let leave = self
            .visit(Pass::Hooks(Hook::Exit), ROOT)
            .map(|exit| quote!({ let before = machine.active; #new_queue #exit }));
        let drop_data = self.plan.slots.stores(ROOT).then(|| self.new_node(ROOT, &[], |_| None)).into_iter();
        let start_again = self.keeping_identity(&quote!(*self = Self::new(#given #arguments) #wait;));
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

    pub(super) fn default_impl(&self) -> Option<TokenStream> {
        self.plan.has_default().then_some(())?;
        let needs_nothing = self.model.machine.parameters.is_empty() && !self.model.machine.is_async;
        let body = if needs_nothing { quote!(Self::new()) } else { self.const_start(&self.initial_data()) };
        let head = self.signatures.machine_impl(&quote!(::core::default::Default for));
        Some(quote!(#head { #[inline] fn default() -> Self { #body } }))
    }
}
