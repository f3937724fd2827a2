//! Prints a departure without calling anything that takes the whole machine, for an arm that borrows a part of it.
//!
//! The visits are written out, and each hook gets just the variables that it mentions.

use proc_macro2::{Span, TokenStream};
use quote::quote;

use super::bindings::Borrows;
use super::passes::{self, Pass};
use super::places::{Places, bind_node};
use super::scope::{self, Wanted};
use super::{guards, history, hooks, stacks, user_code};
use crate::emit::common::context::Context;
use crate::emit::common::names::{BOOL, SOME, ident};
use crate::emit::common::pieces::Access;
use crate::emit::common::routines::Routines;
use crate::emit::observe::coverage;
use crate::lean::Lean;
use crate::lower::{Course, Keep, Member, Position, Step, Task, tasks};
use crate::model::{Arm, StateId};
use crate::ordered::Map;
use crate::rust::{Code, Link, Usage, Use, with_hygiene};
use crate::syntax::Hook;

/// A departure with more visits than this is not written out, which keeps the code in line with the table.
const MOST_VISITS: usize = 256;

pub struct InPlace<'a, 'r> {
    cx: &'a Context<'a>,
    routines: &'a mut Routines<'r>,
    member: &'a Member<'a>,
    arm: &'a Arm,
    visits: usize,
}

/// The steps of `course` before its `Step::Act`. `None` if they are too many.
pub fn departure(
    cx: &Context,
    routines: &mut Routines,
    member: &Member,
    arm: &Arm,
    places: &Places,
    course: &Course,
) -> Option<TokenStream> {
    let (mut printer, mut steps) = (InPlace { cx, routines, member, arm, visits: 0 }, TokenStream::new());
    for &step in &course.steps {
        match step {
            Step::Remember(position) => steps.extend(printer.at(Pass::Remember, position, places)),
            Step::Exit(position) => steps.extend(printer.at(Pass::Hooks(Hook::Exit), position, places)),
            Step::Discard { entered, keep } => {
                let parent = cx.tree.parent(entered);
                if cx.plan.stacks.get(&parent).is_some_and(|stack| stack.can_lose(entered, keep)) {
                    let older = (keep == Keep::Older).then(|| places.field(cx, parent, &ident("stack")));
                    let discard = printer.discard(parent, &quote!(keep), true, places);
                    let discard = stacks::unless_restarted(cx, entered, older, &discard);
                    steps.extend(printer.with_node(parent, discard, places));
                }
            }
            Step::Act => break,
            // An arm cannot `push`, and the others come after `Step::Act`.
            Step::Suspend(_) | Step::Clear(_) | Step::Save(_) | Step::Restore(_) | Step::Activate(_) => return None,
            Step::Recall(..) | Step::ResetIfDone(_) | Step::Record { .. } | Step::BecomeDone => return None,
            Step::NoteChange(_) | Step::Enter(_) | Step::Resume(_) | Step::RaiseDone => return None,
        }
    }
    (printer.visits <= MOST_VISITS).then_some(steps)
}

impl InPlace<'_, '_> {
    fn at(&mut self, pass: Pass, position: Position, places: &Places) -> TokenStream {
        let (parent, code) = match position {
            Position::Own(region) => (self.cx.tree.parent(region), self.child(pass, region, None, true, places)),
            Position::ChildOf(parent) => (parent, self.inside(pass, parent, None, true, places)),
        };
        self.with_node(parent, code, places)
    }

    /// `code` with the node of the active `state` bound. Those of the source and its ancestors are bound already.
    fn with_node(&self, state: StateId, code: TokenStream, places: &Places) -> TokenStream {
        let (cx, source) = (self.cx, self.member.source);
        if code.is_empty() || !cx.tree.encloses(source, state) {
            return code;
        }
        let stored = cx.tree.path(source, state).into_iter().filter(|&inner| cx.plan.slots.stores(inner));
        let bindings = stored.map(|inner| bind_node(cx, inner, &places.slot(cx, inner)));
        quote!({ #(#bindings)* #code })
    }

    /// Whether `pass` has anything to do in or under `state`.
    fn has_work(&self, pass: Pass, state: StateId) -> bool {
        let (plan, span) = (self.cx.plan, self.cx.tree.span(state));
        let remembering = &plan.slots.remembering;
        match pass {
            Pass::Hooks(hook) => plan.schedule.hooks.range((hook, span.start)..(hook, span.end)).next().is_some(),
            _ => remembering.get(remembering.partition_point(|&it| it < state)).is_some_and(|it| span.contains(it)),
        }
    }

    /// `slot` is where the child's node is, if not in the parent's node. `is_active` is false within a saved state.
    fn inside(
        &mut self,
        pass: Pass,
        parent: StateId,
        slot: Option<&TokenStream>,
        is_active: bool,
        places: &Places,
    ) -> TokenStream {
        let tree = self.cx.tree;
        if let Some(child) =
            tree.child_towards(parent, self.member.source).filter(|_| is_active && !tree[parent].is_parallel)
        {
            return self.child(pass, child, slot, is_active, places);
        }
        let except = &self.member.row.except;
        let children = tree[parent].children.iter().filter(|child| !is_active || !except.contains(child));
        let visits = children.map(|&child| (child, self.child(pass, child, slot, is_active, places)));
        let visits = visits.filter(|(_, visit)| !visit.is_empty()).gather();
        passes::if_active(self.cx, pass, parent, visits)
    }

    fn child(
        &mut self,
        pass: Pass,
        state: StateId,
        slot: Option<&TokenStream>,
        is_active: bool,
        places: &Places,
    ) -> TokenStream {
        let cx = self.cx;
        if self.visits > MOST_VISITS || !self.has_work(pass, state) {
            return TokenStream::new();
        }
        self.visits += 1;
        if is_active && cx.tree.contains(state, self.member.source) || !cx.plan.slots.stores(state) {
            return self.visit(pass, state, is_active, places);
        }
        let slot = slot.cloned().unwrap_or_else(|| places.slot(cx, state));
        // A saved state may be a second copy of one whose node is bound.
        let mut places = places.clone();
        places.unpacked.remove(&state);
        places.shared = places.shared.into_iter().filter(|(_, (_, owner))| *owner != Some(state)).gather();
        let (node, visit) = (bind_node(cx, state, &slot), self.visit(pass, state, is_active, &places));
        quote!({ #node #visit })
    }

    fn visit(&mut self, pass: Pass, state: StateId, is_active: bool, places: &Places) -> TokenStream {
        let (cx, mut steps) = (self.cx, TokenStream::new());
        let Pass::Hooks(hook) = pass else {
            let own = history::remember(cx, state, || places.field(cx, state, &ident("stack")));
            return own.into_iter().chain(self.inside(pass, state, None, is_active, places)).gather();
        };
        for task in tasks(hook) {
            match task {
                Task::VisitChildren => steps.extend(self.inside(pass, state, None, is_active, places)),
                Task::DiscardSaved if cx.plan.stacks.contains_key(&state) && self.has_saved_hooks(state, is_active) => {
                    steps.extend(self.discard(state, &quote!(0), is_active, places));
                }
                Task::Hooks => {
                    steps.extend(cx.plan.schedule.hooks_of(hook, state).iter().map(|it| self.hook(it, places)))
                }
                Task::DiscardSaved | Task::FillData | Task::StartClock | Task::StartTimers => {}
            }
        }
        steps
    }

    /// Whether a state with `exit` hooks can be on the stack of `parent`.
    fn has_saved_hooks(&self, parent: StateId, is_active: bool) -> bool {
        let (tree, stack) = (self.cx.tree, &self.cx.plan.stacks[&parent]);
        let child = tree.child_towards(parent, self.member.source).filter(|_| is_active);
        child.is_none_or(|child| stack.beneath.get(&child).is_some_and(|saved| !saved.is_empty()))
            && tree[parent].children.iter().any(|&child| self.has_work(Pass::Hooks(Hook::Exit), child))
    }

    /// Each saved state keeps its data where it is, since the active child's may be borrowed.
    fn discard(&mut self, parent: StateId, keep: &TokenStream, is_active: bool, places: &Places) -> TokenStream {
        let (stack, swap) =
            (places.field(self.cx, parent, &ident("stack")), stacks::swap_all_but_data(self.cx, parent));
        if !self.has_saved_hooks(parent, is_active) {
            return quote!(#stack.0.truncate(#keep););
        }
        let exit = self.inside(Pass::Hooks(Hook::Exit), parent, Some(&quote!(saved.data)), false, places);
        quote!(while let #SOME(mut saved) = #stack.take_above(#keep) { #swap #exit #swap })
    }

    fn hook(&mut self, hook: &Member, places: &Places) -> TokenStream {
        let (cx, seen, row, lint_levels) = (self.cx, quote!(before), hook.row, hook.row.attributes.lint_levels());
        self.visits += 1;
        if !row.origin.is_own() {
            return hooks::hook(cx, self.routines, hook, &seen, places);
        }
        if !hooks::is_plain(row) {
            let Some((scope, shared)) =
                self.scope_in_place(hook, &row.code().gather::<Vec<_>>(), Access::Mutable, places)
            else {
                return hooks::hook(cx, self.routines, hook, &seen, places);
            };
            // `stop` runs a copy that is checked.
            let body = with_hygiene(hooks::with_conditions(cx, hook, Borrows::Unchecked), &shared);
            return hooks::if_hook_applies(cx, hook, &seen, None, quote!(#lint_levels { #scope #body }));
        }
        let effect = match self.scope_in_place(hook, &row.effect.code().gather::<Vec<_>>(), Access::Mutable, places) {
            Some((scope, shared)) => {
                let acts = user_code::acts(cx, row, &hook.moves[0].row_acts, &shared);
                quote!(#lint_levels { #scope #acts })
            }
            None => hooks::effect_call(cx, self.routines, hook, &seen, places),
        };
        // A method could take the variable as the `&mut` that it is here, where a guard must get a `&`.
        let is_called = |used: &Use| matches!(used.usage, Usage::Called { is_direct: true, .. });
        let calls_a_variable =
            |guard: &Code| guard.facts.uses.iter().any(|it| places.shared.contains_key(&it.name) && is_called(it));
        let in_place = row.guard.as_ref().filter(|guard| !calls_a_variable(guard)).and_then(|guard| {
            let (scope, shared) = self.scope_in_place(hook, &[guard], Access::Shared, places)?;
            let holds = user_code::typed_with(guard, &BOOL, &shared);
            Some(quote!((|| { #lint_levels { #scope #holds } })()))
        });
        let guard = in_place.or_else(|| guards::guard(cx, self.routines, hook, &seen, places));
        let report = coverage::report_use(cx, hook.row);
        hooks::if_hook_applies(cx, hook, &seen, guard, quote!(#report #effect))
    }

    /// A call borrows each variable whole. So `code` that may share one with the arm is written out instead, if it
    /// means the same there. This gives its bindings, and the hygiene of those that it shares.
    fn scope_in_place(
        &self,
        hook: &Member,
        code: &[&Code],
        access: Access,
        places: &Places,
    ) -> Option<(TokenStream, Map<String, Span>)> {
        let (cx, member) = (self.cx, self.member);
        let variables = scope::variables(cx, &Wanted::new(code.iter().copied(), &[]), hook.source);
        let shared = scope::shared_hygiene(places, &variables);
        let is_hidden = |name: &String| {
            member.row.may_bind(name)
                || cx.tree.datum_in_scope(member.source, name).is_some()
                    && cx.tree.datum_in_scope(hook.source, name).is_none()
        };
        let is_own = |name: &String| {
            let mut links = hook.row.chains.guard.iter().chain(&hook.row.chains.attempt);
            let binds_it = |link: &Link| link.pattern.as_ref().is_some_and(|pattern| pattern.binds(name));
            let first = links.find(|link| link.value.mentions.contains(name) || binds_it(link));
            first.is_some_and(|link| !link.value.mentions.contains(name))
        };
        let means_the_same = |code: &&Code| {
            code.self_span.is_none()
                && !code.has_word("static")
                && !code.mentions.iter().any(|name| is_hidden(name) && !is_own(name))
                && shared.keys().all(|name| code.only_looks_into(name))
        };
        let is_needed = !shared.is_empty() && !self.arm.pattern.bindings.is_empty();
        (is_needed && code.iter().all(means_the_same))
            .then(|| (scope::bind_variables(cx, places, &variables, access), shared))
    }
}
