//! The machine's shape, and a walk over its active and saved states. Saving, inspecting and exploring share them.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};

use super::context::Context;
use super::generics::Scope;
use super::names::{BOOL, OK, SOME};
use super::nodes::data_field;
use super::pieces::{duration, number, optional, range};
use super::routines::Routines;
use crate::lean::Lean;
use crate::model::{ROOT, StateId};
use crate::spelling;
use crate::syntax::{Datum, Delay};

/// A datum, and a reference to its value.
pub type Held<'a> = (&'a Datum, TokenStream);

#[derive(Clone, Copy)]
pub enum StackOrder {
    #[cfg_attr(not(any(feature = "serde", feature = "explore")), expect(dead_code))]
    OldestFirst,
    #[cfg_attr(not(feature = "inspect"), expect(dead_code))]
    NewestFirst,
}

pub struct Walker<'a> {
    pub verb: &'static str,
    pub scope: Scope,
    /// The type that has `state(spot, data)`, and what that returns.
    pub sink: &'a TokenStream,
    pub output: &'a TokenStream,
    pub stacks: StackOrder,
    /// Makes that `data` from the state's own.
    pub data: &'a dyn Fn(&[Held]) -> TokenStream,
}

pub fn shape(cx: &Context, routines: &mut Routines) -> Ident {
    let private = &cx.names.private;
    routines.constant("SHAPE", |_| {
        let states = cx.tree.subtree(ROOT).map(|state| state_shape(cx, state));
        (quote!(#private::Shape), quote!(&[#(#states),*]))
    })
}

fn state_shape(cx: &Context, id: StateId) -> TokenStream {
    let (private, state, slots, parent) = (&cx.names.private, &cx.tree[id], &cx.plan.slots, cx.tree.parent(id));
    let list =
        |field: TokenStream, items: Vec<TokenStream>| (!items.is_empty()).then(|| quote!(#field: &[#(#items),*],));
    let stack = cx.plan.stacks.get(&parent).filter(|_| id != ROOT);
    let aliases = state.attributes.aliases.iter().map(|(alias, _)| quote!(#alias));
    let data = state.data.iter().map(|datum| spelling::text(&datum.name).into_token_stream());
    let beneath = stack.and_then(|stack| stack.beneath.get(&id)).into_iter().flatten();
    let unusual = [
        list(quote!(aliases), aliases.gather()),
        state.is_parallel.then(|| quote!(is_parallel: true,)),
        Some(slots.lanes.of(id)).filter(|lanes| *lanes != (0..1)).map(range).map(|lanes| quote!(lanes: #lanes,)),
        list(quote!(data), data.gather()),
        slots.clocks.own(id).map(number).map(|slot| quote!(clock: #SOME(#slot),)),
        list(quote!(timers), slots.timers_of[id.0].iter().map(|&timer| timer_shape(cx, timer)).gather()),
        slots.remembering.binary_search(&id).ok().map(number).map(|slot| quote!(record: #SOME(#slot),)),
        cx.plan.stacks.contains_key(&id).then(|| quote!(has_stack: true,)),
        stack.filter(|stack| !stack.bottom.contains(&id)).map(|_| quote!(may_be_bottom: false,)),
        stack.filter(|stack| stack.pushed.contains(&id)).map(|_| quote!(is_pushed: true,)),
        list(quote!(beneath), beneath.map(|state| number(state.0).into_token_stream()).gather()),
    ];
    let (name, parent, end, leaves) = (&state.name, number(parent.0), number(state.end.0), range(state.leaves.clone()));
    quote! {
        #private::StateShape {
            name: #name, parent: #parent, end: #end, leaves: #leaves, #(#unusual)* ..#private::StateShape::PLAIN
        }
    }
}

fn timer_shape(cx: &Context, index: usize) -> TokenStream {
    let (private, plan) = (&cx.names.private, &cx.plan.schedule.timers[index]);
    let siblings = cx.plan.slots.timers_of[plan.state.0].iter().map(|&other| cx.plan.schedule.timers[other].timer);
    let is_ambiguous = plan.timer.key != plan.timer.text && siblings.filter(|it| it.key == plan.timer.key).count() > 1;
    let trigger = plan.members.first().map(|member| member.row.origin.label()).unwrap_or_default()
        + if is_ambiguous { &plan.timer.text } else { &plan.timer.key };
    let (unit, length) = match plan.timer.delay {
        Delay::Time(time) => (quote!(Time), Some(duration(time))),
        Delay::TimeFrom(_) => (quote!(Time), None),
        Delay::Ticks(ticks) => (quote!(Ticks), Some(quote!(#ticks))),
        Delay::TicksFrom(_) => (quote!(Ticks), None),
    };
    let (id, slot, length) = (number(index), number(cx.plan.slots.timer_slots[index]), optional(length));
    let (repeats, can_wait) = (plan.timer.repeats, plan.may_miss());
    let can_be_overdue = plan.can_be_overdue(cx.model);
    quote! {
        #private::TimerShape {
            trigger: #trigger, id: #id, slot: #slot, repeats: #repeats, can_wait: #can_wait,
            can_be_overdue: #can_be_overdue, length: #private::Length::#unit(#length),
        }
    }
}

/// The body of a method of the core that shows every state to `sink`.
pub fn walk(cx: &Context, routines: &mut Routines, walker: &Walker) -> TokenStream {
    let (private, shape) = (&cx.names.private, shape(cx, routines));
    let (slots, time) =
        cx.plan.slots.keeps_time.then(|| (quote!(let time = self.time.slots();), quote!(.with_time(&time)))).unzip();
    let node = cx.plan.slots.stores(ROOT).then(|| quote!(let node = &self.store;));
    let inside = walk_inside(cx, routines, walker, ROOT);
    quote!(#slots let frame = #private::Frame::new(#shape, &self.active) #time; #node #inside #OK(()))
}

fn walk_node(cx: &Context, routines: &mut Routines, walker: &Walker, state: StateId) -> Ident {
    routines.item(&cx.states.routine_for(walker.verb, state), |routines, name| {
        let (private, node, Walker { scope, sink, output, .. }) =
            (&cx.names.private, cx.nodes.node_type(state), walker);
        let values = cx.tree[state].data.iter().map(|datum| {
            let field = data_field(datum);
            (datum, quote!(&node.#field))
        });
        let (id, data) = (number(state.0), (walker.data)(&values.gather::<Vec<_>>()));
        let (generics, bounds, inside) =
            (scope.declared(), scope.where_clause(), walk_inside(cx, routines, walker, state));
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

fn walk_inside(cx: &Context, routines: &mut Routines, walker: &Walker, parent: StateId) -> TokenStream {
    let (slots, no_data) = (&cx.plan.slots, (walker.data)(&[]));
    let plain = |method: TokenStream, state: StateId, is_saved: bool| {
        let id = number(state.0);
        quote!(frame.#method(#id, #is_saved, &mut |spot| sink.state(spot, #no_data))?)
    };
    let mut arm = |child: StateId, is_saved: bool| {
        let (pattern, routine) = (cx.nodes.filled_slot(child, &quote!(inner)), walk_node(cx, routines, walker, child));
        (pattern, quote!(#routine(inner, frame, #is_saved, sink)?))
    };
    if cx.tree[parent].is_parallel {
        let regions = cx.tree[parent].children.iter().map(|&region| {
            if !slots.stores(region) {
                return plain(quote!(walk), region, false);
            }
            let (field, (pattern, call)) = (cx.nodes.slot_field(region), arm(region, false));
            quote!(if let #pattern = &node.#field { #call; })
        });
        return quote!(#(#regions;)*);
    }
    let mut child = |slot: TokenStream, is_saved: bool| {
        let otherwise = plain(quote!(walk_child), parent, is_saved);
        let (patterns, calls): (Vec<_>, Vec<_>) =
            cx.nodes.stored_children(parent).map(|child| arm(child, is_saved)).unzip();
        if patterns.is_empty() {
            quote!(#otherwise;)
        } else {
            quote!(match &#slot { #(#patterns => #calls,)* _ => #otherwise })
        }
    };
    let saved = cx.plan.stacks.contains_key(&parent).then(|| {
        let offsets = [&slots.lanes, &slots.clocks, &slots.timers].map(|layout| number(layout.of(parent).start));
        let (child, time) =
            (child(quote!(saved.data), true), slots.keeps_time.then(|| quote!(.with_time(&saved.time))));
        let stack = match walker.stacks {
            StackOrder::OldestFirst => quote!(::core::iter::Iterator::rev(node.stack.0.iter())),
            StackOrder::NewestFirst => quote!(node.stack.0.iter()),
        };
        quote! {
            for saved in #stack {
                let frame = frame.of_saved(&saved.active, [#(#offsets),*]) #time;
                #child
            }
        }
    });
    let active = (!cx.tree[parent].is_leaf()).then(|| child(quote!(node.child), false));
    quote!(#saved #active)
}
