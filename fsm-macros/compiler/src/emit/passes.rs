//! Walks over the active states: entering, leaving, updating, and keeping history.
//!
//! Each state gets a routine for a pass only if it, or a state inside it, has something to do.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::names::{DURATION, U32};
use super::signatures::{Function, Role};
use super::storage::Access;
use super::{Emitter, number};
use crate::model::StateId;
use crate::ordered::Map;
use crate::plan::Route;

use crate::syntax::{Delay, Hook};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pass {
    /// For `Enter` and `Resume`, the leaves are already those after the row. For `Exit` and
    /// `Suspend`, `before` holds the leaves that `self` shows.
    Hooks(Hook),
    /// Records the history of the states that are about to be left or saved.
    Remember,
    /// Sets the leaves from that history, at every level.
    Recall,
}

/// Variables that hold the data given to a target, by state and index.
pub type Given = Map<(StateId, usize), Ident>;

impl Pass {
    fn verb(self) -> &'static str {
        match self {
            Self::Hooks(hook) => hook.name(),
            Self::Remember => "remember",
            Self::Recall => "recall",
        }
    }

    fn is_leaving(self) -> bool {
        matches!(self, Self::Hooks(Hook::Exit | Hook::Suspend))
    }
}

impl Emitter<'_> {
    /// Calls a routine with the signature of `pass`, unless its body is empty.
    fn pass_routine(
        &self,
        pass: Pass,
        kind: &str,
        state: StateId,
        body: impl FnOnce() -> TokenStream,
    ) -> Option<TokenStream> {
        let active = self.active_type();
        let (role, parameters, arguments) = match pass {
            Pass::Hooks(Hook::Update) => (Role::Action, quote!(dt: #DURATION,), quote!(dt,)),
            _ if pass.is_leaving() => (Role::Action, quote!(before: #active,), quote!(before,)),
            Pass::Hooks(_) => (Role::Action, quote!(), quote!()),
            Pass::Remember | Pass::Recall => (Role::Storage, quote!(), quote!()),
        };
        let routine = self.optional_routine(&self.routine_for(&format!("{}_{kind}", pass.verb()), state), |name| {
            let body = Some(body()).filter(|body| !body.is_empty())?;
            let definition = self.signatures.define(role, name, None, Function::new(parameters, body));
            Some(quote!(#[inline] #definition))
        })?;
        let call = self.signatures.call(role, &quote!(#routine), None, &arguments);
        Some(quote!(#call;))
    }

    /// Runs `pass` on `state` and the active states inside it.
    pub(super) fn visit(&self, pass: Pass, state: StateId) -> Option<TokenStream> {
        self.pass_routine(pass, "state", state, || {
            let inside = self.visit_inside(pass, state);
            let own = match pass {
                Pass::Hooks(Hook::Enter) => self.open(state, &Given::new()),
                Pass::Hooks(hook) => self.hooks(hook, state),
                Pass::Remember => self.remember(state),
                Pass::Recall => self.recall(state),
            };
            let discard =
                (pass == Pass::Hooks(Hook::Exit) && inside.is_some()).then(|| self.discard(state, &quote!(0)));
            if pass.is_leaving() { quote!(#inside #discard #own) } else { quote!(#own #inside) }
        })
    }

    pub(super) fn visit_inside(&self, pass: Pass, parent: StateId) -> Option<TokenStream> {
        if self.tree[parent].is_leaf() {
            return None;
        }
        self.pass_routine(pass, "inside", parent, || {
            let mut visits: Vec<(StateId, TokenStream)> = self.tree[parent]
                .children
                .iter()
                .filter_map(|&child| Some((child, self.visit(pass, child)?)))
                .collect();
            if self.tree[parent].is_parallel || visits.is_empty() {
                if pass.is_leaving() {
                    visits.reverse();
                }
                return visits.into_iter().map(|(_, visit)| visit).collect();
            }
            let (leaf, patterns, calls) = (
                self.active_leaf(parent),
                visits.iter().map(|(child, _)| self.leaves(*child)),
                visits.iter().map(|(_, visit)| visit),
            );
            quote!(match #leaf { #(#patterns => { #calls })* _ => {} })
        })
    }

    /// Runs `pass` on whatever is where `entered` will be.
    pub(super) fn visit_displaced(&self, pass: Pass, entered: StateId) -> Option<TokenStream> {
        if self.tree.is_region(entered) {
            self.visit(pass, entered)
        } else {
            self.visit_inside(pass, self.tree.parent(entered))
        }
    }

    pub(super) fn hooks(&self, hook: Hook, state: StateId) -> TokenStream {
        let members = self.plan.hooks_of(hook, state).iter().map(|&id| self.plan.member(id));
        members
            .map(|member| {
                self.hook(member, &if Pass::Hooks(hook).is_leaving() { quote!(before) } else { quote!(machine.active) })
            })
            .collect()
    }

    /// Enters `set` from its root down, with the data in `given`.
    pub(super) fn enter(&self, set: &[StateId], route: &Route, given: &Given) -> TokenStream {
        let (state, span) = (set[0], self.tree.span(set[0]));
        if given.range((span.start, 0)..(span.end, 0)).next().is_none() {
            return self.visit(Pass::Hooks(Hook::Enter), state).unwrap_or_default();
        }
        let mut steps = self.open(state, given);
        match route.recall_at(state) {
            Some(_) => steps.extend(self.visit_inside(Pass::Hooks(Hook::Enter), state)),
            None => steps.extend(self.plan.split(&set[1..]).map(|part| self.enter(part, route, given))),
        }
        steps
    }

    /// Enters `state` itself: defaults, clock, hooks and timers.
    fn open(&self, state: StateId, given: &Given) -> TokenStream {
        let (mut steps, parent) = (TokenStream::new(), self.tree.parent(state));
        let mut values = Vec::new();
        for (index, datum) in self.tree[state].data.iter().enumerate() {
            let name = match (given.get(&(state, index)), &datum.default) {
                (Some(name), _) => name.clone(),
                (None, Some(default)) => {
                    let (name, routine) =
                        (format_ident!("default_{index}"), self.routine_for(&format!("default_{index}_of"), state));
                    let (ty, value) = (&datum.ty, self.expression(&routine, default, &datum.ty, parent));
                    steps.extend(quote!(let #name: #ty = #value;));
                    name
                }
                // Every row that can enter this state gives the value, and so does not come here.
                (None, None) => {
                    let private = &self.private;
                    return quote!(#private::ruled_out::<()>(););
                }
            };
            values.push(quote!(#name));
        }
        steps.extend((state != parent).then(|| self.store_node(state, &values)));
        steps.extend([self.start_clock(state), self.hooks(Hook::Enter, state), self.start_timers(state)]);
        steps
    }

    pub(super) fn start_clock(&self, state: StateId) -> TokenStream {
        self.plan
            .slots
            .clocks
            .own(state)
            .map(number)
            .map(|slot| quote!(machine.time.start_clock(#slot);))
            .unwrap_or_default()
    }

    pub(super) fn start_timers(&self, state: StateId) -> TokenStream {
        self.plan.slots.timers_of[state.0].iter().map(|&index| self.start_timer(index)).collect()
    }

    pub(super) fn start_timer(&self, index: usize) -> TokenStream {
        let plan = &self.plan.timers[index];
        let (slot, id, routine) =
            (number(self.plan.slots.timer_slots[index]), number(index), format!("time_of_timer_{index}"));
        let in_ticks = if plan.timer.repeats { "start_every_ticks" } else { "start_after_ticks" };
        let (method, time) = match &plan.timer.delay {
            Delay::Time(time) => ("start_timer", super::walk::duration(*time)),
            Delay::TimeFrom(code) => (
                if plan.timer.repeats { "start_period" } else { "start_timer" },
                self.expression(&routine, code, &DURATION, plan.state),
            ),
            Delay::Ticks(count) => (in_ticks, quote!(#count)),
            Delay::TicksFrom(code) => (in_ticks, self.expression(&routine, code, &U32, plan.state)),
        };
        let method = format_ident!("{method}");
        match plan.timer.delay.code() {
            Some(_) => quote!(let time = #time; machine.time.#method(#slot, #id, time);),
            None => quote!(machine.time.#method(#slot, #id, #time);),
        }
    }

    fn record_of(&self, parent: StateId) -> Option<TokenStream> {
        let index = number(self.plan.slots.remembering.binary_search(&parent).ok()?);
        Some(quote!(machine.last_child[#index]))
    }

    fn remember(&self, parent: StateId) -> TokenStream {
        let Some(record) = self.record_of(parent) else { return TokenStream::new() };
        let mut leaf = self.active_leaf(parent);
        if self.plan.stacks.contains_key(&parent) {
            let node = self.active_node(parent, Access::Shared);
            leaf = quote!(#node.stack.oldest_leaf_or(#leaf));
        }
        let (patterns, indices): (Vec<_>, Vec<_>) = self.tree[parent]
            .children
            .iter()
            .enumerate()
            .skip(1)
            .map(|(index, &child)| (self.leaves(child), number(index)))
            .unzip();
        quote!(#record = match #leaf { #(#patterns => #indices,)* _ => 0 };)
    }

    /// Turns the default leaves of `parent` into those of the child that it remembers.
    pub(super) fn recall(&self, parent: StateId) -> TokenStream {
        let Some(record) = self.record_of(parent) else { return TokenStream::new() };
        let call = self.call(Role::Storage, &self.routine_for("recall_child_of", parent), &quote!(), || {
            let children = self.tree[parent].children.iter().enumerate().skip(1);
            let (indices, leaves): (Vec<_>, Vec<_>) = children
                .map(|(index, &child)| {
                    (number(index), self.set_leaves(parent, &self.plan.entered(child, &Route::default())))
                })
                .unzip();
            Function::new(quote!(), quote!(match #record { #(#indices => { #leaves })* _ => {} }))
        });
        quote!(#call;)
    }
}
