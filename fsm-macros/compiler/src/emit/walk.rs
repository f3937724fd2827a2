//! The machine's shape, and a walk over its active and saved states. Saving and inspecting share them.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, quote};

use super::generics::Scope;
use super::names::{BOOL, DURATION, NONE, OK, SOME};
use super::storage::data_field;
use super::{Emitter, number, range};
use crate::model::{ROOT, StateId};
use crate::spelling;
use crate::syntax::Delay;

pub struct Walker<'a> {
    pub verb: &'static str,
    pub scope: Scope,
    /// The type that has `state(spot, data)`, and what that returns.
    pub sink: &'a TokenStream,
    pub output: &'a TokenStream,
    /// Makes that `data` from a reference to each datum.
    pub data: &'a dyn Fn(&[TokenStream]) -> TokenStream,
}

fn optional(value: Option<impl ToTokens>) -> TokenStream {
    value.map_or(quote!(#NONE), |value| quote!(#SOME(#value)))
}

impl Emitter<'_> {
    pub(super) fn shape(&self) -> Ident {
        let private = &self.private;
        self.constant("SHAPE", || {
            let states = self.tree.subtree(ROOT).map(|state| self.state_shape(state));
            (quote!(#private::Shape), quote!(&[#(#states),*]))
        })
    }

    fn state_shape(&self, id: StateId) -> TokenStream {
        let (private, state, slots, parent) = (&self.private, &self.tree[id], &self.plan.slots, self.tree.parent(id));
        let list =
            |field: TokenStream, items: Vec<TokenStream>| (!items.is_empty()).then(|| quote!(#field: &[#(#items),*],));
        let stack = self.plan.stacks.get(&parent).filter(|_| id != ROOT);
        let aliases = state.attributes.aliases.iter().map(|(alias, _)| quote!(#alias));
        let data = state.data.iter().map(|datum| spelling::text(&datum.name).into_token_stream());
        let beneath = stack.and_then(|stack| stack.beneath.get(&id)).into_iter().flatten();
        let unusual = [
            list(quote!(aliases), aliases.collect()),
            state.is_parallel.then(|| quote!(is_parallel: true,)),
            Some(slots.lanes.of(id)).filter(|lanes| *lanes != (0..1)).map(range).map(|lanes| quote!(lanes: #lanes,)),
            list(quote!(data), data.collect()),
            slots.clocks.own(id).map(number).map(|slot| quote!(clock: #SOME(#slot),)),
            list(quote!(timers), slots.timers_of[id.0].iter().map(|&timer| self.timer_shape(timer)).collect()),
            slots.remembering.binary_search(&id).ok().map(number).map(|slot| quote!(record: #SOME(#slot),)),
            self.plan.stacks.contains_key(&id).then(|| quote!(has_stack: true,)),
            stack.filter(|stack| !stack.bottom.contains(&id)).map(|_| quote!(may_be_bottom: false,)),
            stack.filter(|stack| stack.pushed.contains(&id)).map(|_| quote!(is_pushed: true,)),
            list(quote!(beneath), beneath.map(|state| number(state.0).into_token_stream()).collect()),
        ];
        let (name, parent, end, leaves) =
            (&state.name, number(parent.0), number(state.end.0), range(state.leaves.clone()));
        quote! {
            #private::StateShape {
                name: #name, parent: #parent, end: #end, leaves: #leaves, #(#unusual)* ..#private::StateShape::PLAIN
            }
        }
    }

    fn timer_shape(&self, index: usize) -> TokenStream {
        let (private, plan) = (&self.private, &self.plan.timers[index]);
        let trigger = &self.plan.row_of(self.plan.member(plan.members[0])).written.trigger;
        let (unit, length) = match plan.timer.delay {
            Delay::Time(time) => (quote!(Time), Some(duration(time))),
            Delay::TimeFrom(_) => (quote!(Time), None),
            Delay::Ticks(ticks) => (quote!(Ticks), Some(quote!(#ticks))),
            Delay::TicksFrom(_) => (quote!(Ticks), None),
        };
        let (id, slot, length) = (number(index), number(self.plan.slots.timer_slots[index]), optional(length));
        let (repeats, can_wait) = (plan.timer.repeats, self.plan.may_miss(plan));
        quote! {
            #private::TimerShape {
                trigger: #trigger, id: #id, slot: #slot, repeats: #repeats, can_wait: #can_wait,
                length: #private::Length::#unit(#length),
            }
        }
    }

    /// The body of a method of the core that shows every state to `sink`.
    pub(super) fn walk(&self, walker: &Walker) -> TokenStream {
        let (private, shape) = (&self.private, self.shape());
        let time = self.plan.slots.keeps_time.then(|| quote!(.with_time(&self.time)));
        let node = self.plan.slots.stores(ROOT).then(|| quote!(let node = &self.store;));
        let inside = self.walk_inside(walker, ROOT);
        quote!(let frame = #private::Frame::new(#shape, &self.active) #time; #node #inside #OK(()))
    }

    fn walk_node(&self, walker: &Walker, state: StateId) -> Ident {
        self.item(&self.routine_for(walker.verb, state), |name| {
            let (private, node, Walker { scope, sink, output, .. }) = (&self.private, self.node_type(state), walker);
            let values = self.tree[state].data.iter().map(data_field).map(|field| quote!(&node.#field));
            let (id, data) = (number(state.0), (walker.data)(&values.collect::<Vec<_>>()));
            let (generics, bounds, inside) = (scope.declared(), scope.where_clause(), self.walk_inside(walker, state));
            quote! {
                fn #name #generics(node: &#node, frame: #private::Frame<'_>, is_saved: #BOOL, sink: &mut #sink)
                    -> #output #bounds
                {
                    sink.state(frame.spot(#id, is_saved), #data)?;
                    #inside
                    #OK(())
                }
            }
        })
    }

    fn walk_inside(&self, walker: &Walker, parent: StateId) -> TokenStream {
        let (slots, no_data) = (&self.plan.slots, (walker.data)(&[]));
        let plain = |method: TokenStream, state: StateId, is_saved: bool| {
            let id = number(state.0);
            quote!(frame.#method(#id, #is_saved, &mut |spot| sink.state(spot, #no_data))?)
        };
        let arm = |child: StateId, is_saved: bool| {
            let (pattern, routine) = (self.filled_slot(child, &quote!(inner)), self.walk_node(walker, child));
            (pattern, quote!(#routine(inner, frame, #is_saved, sink)?))
        };
        if self.tree[parent].is_parallel {
            let regions = self.tree[parent].children.iter().map(|&region| {
                if !slots.stores(region) {
                    return plain(quote!(walk), region, false);
                }
                let (field, (pattern, call)) = (self.slot_field(region), arm(region, false));
                quote!(if let #pattern = &node.#field { #call; })
            });
            return quote!(#(#regions;)*);
        }
        let child = |slot: TokenStream, is_saved: bool| {
            let otherwise = plain(quote!(walk_child), parent, is_saved);
            let (patterns, calls): (Vec<_>, Vec<_>) =
                self.stored_children(parent).map(|child| arm(child, is_saved)).unzip();
            if patterns.is_empty() {
                quote!(#otherwise;)
            } else {
                quote!(match &#slot { #(#patterns => #calls,)* _ => #otherwise })
            }
        };
        let saved = self.plan.stacks.contains_key(&parent).then(|| {
            let offsets = [&slots.lanes, &slots.clocks, &slots.timers].map(|layout| number(layout.of(parent).start));
            let (child, time) =
                (child(quote!(saved.data), true), slots.keeps_time.then(|| quote!(.with_time(&saved.time))));
            quote! {
                for saved in ::core::iter::Iterator::rev(node.stack.0.iter()) {
                    let frame = frame.of_saved(&saved.active, [#(#offsets),*]) #time;
                    #child
                }
            }
        });
        let active = (!self.tree[parent].is_leaf()).then(|| child(quote!(node.child), false));
        quote!(#saved #active)
    }
}

pub fn duration(time: std::time::Duration) -> TokenStream {
    let (secs, nanos) = (Literal::u64_unsuffixed(time.as_secs()), number(time.subsec_nanos() as usize));
    quote!(#DURATION::new(#secs, #nanos))
}
