//! `tick` and the clocks.

use proc_macro2::TokenStream;
use quote::quote;

use super::passes::{self, Pass};
use super::{clocks, dispatch, rows, search};
use crate::analyse::TimerPlan;
use crate::emit::common::contents;
use crate::emit::common::context::Context;
use crate::emit::common::names::{BOOL, DURATION, OK, OPTION, RESULT, SOME, U16, U32};
use crate::emit::common::pieces::{Access, duration, number};
use crate::emit::common::routines::Routines;
use crate::emit::common::signatures::{Function, Role};
use crate::emit::observe::reports;
use crate::lean::Lean;
use crate::model::ROOT;
use crate::syntax::{Delay, Hook};

fn counts_ticks(timer: &TimerPlan) -> bool {
    matches!(timer.timer.delay, Delay::Ticks(_) | Delay::TicksFrom(_))
}

pub fn time_methods(cx: &Context, routines: &mut Routines) -> Option<TokenStream> {
    cx.plan.slots.keeps_time.then_some(())?;
    let (core, tick, shared) = (&cx.names.core, tick(cx, routines), contents::open_core(cx, routines, Access::Shared));
    let signature = cx.signatures.method("tick", &quote!(&mut self, dt: #DURATION,), &quote!(#core::Ticked));
    let owed = cx.form.can_owe_done.then(|| quote!(if !machine.owed.is_empty() { return #SOME(#DURATION::ZERO); }));
    Some(quote! {
        /// Moves time on by `dt`: runs `update` hooks, fires the timers that are due, then tries the `tick` rows.
        #[doc(alias("advance", "update"))]
        #[inline]
        #signature { #tick }

        /// The time since [`state`](Self::state) was entered.
        #[inline]
        #[must_use]
        pub const fn elapsed(&self) -> #DURATION { #shared machine.time.clocks[0].elapsed() }

        /// The ticks since [`state`](Self::state) was entered.
        #[inline]
        #[must_use]
        pub const fn ticks(&self) -> #U32 { #shared machine.time.clocks[0].ticks() }

        /// Whether no tick has been counted since [`state`](Self::state) was entered.
        #[inline]
        #[must_use]
        pub const fn just_entered(&self) -> #BOOL { Self::ticks(self) == 0 }

        /// The time until a timer of an active state is due. Timers in ticks, and waiting ones, do not count.
        #[inline]
        #[must_use]
        pub fn time_to_next_timer(&self) -> #OPTION<#DURATION> { #shared #owed machine.time.time_to_next_timer() }
    })
}

fn tick(cx: &Context, routines: &mut Routines) -> TokenStream {
    let (private, new_queue) = (&cx.names.private, &cx.signatures.new_queue);
    let (sample, late_timers) = (reports::report_sample(cx), start_late_timers(cx, routines));
    let (mutable, stop) =
        (contents::open_core(cx, routines, Access::Mutable), dispatch::if_finished(cx, &quote!(return tick.report();)));
    let update = passes::visit_inside(cx, routines, Pass::Hooks(Hook::Update), ROOT);
    let drain = dispatch::drain(cx, routines).map(|drain| quote!(tick.fired |= #drain;));
    let after_update = drain.as_ref().filter(|_| update.is_some()).map(|drain| quote!(#drain #stop));
    let catch_up = dispatch::catch_up(cx, routines).map(|catch_up| quote!(tick.fired |= #catch_up; #stop));
    let timers = pass_time(cx, routines, drain.as_ref());
    let count_down = cx.plan.schedule.timers.iter().any(counts_ticks).then(|| quote!(machine.time.count_down();));
    let rows = tick_rows(cx, routines).map(|rows| quote!(tick.fired |= #rows; #drain));
    quote! {
        #mutable
        #sample
        let mut tick = #private::Tick::new(dt);
        #stop
        #late_timers
        #new_queue
        #catch_up
        #update
        machine.time.count_tick();
        #count_down
        #after_update
        #timers
        #rows
        tick.report()
    }
}

/// Advances the clocks and fires the timers. Most ticks have no timer to try, so that code is a function of its own.
fn pass_time(cx: &Context, routines: &mut Routines, drain: Option<&TokenStream>) -> TokenStream {
    let Some(rows) = timer_rows(cx, routines) else { return quote!(machine.time.advance(dt);) };
    let run_timers = routines.call(Role::Action, "run_timers", &quote!(dt,), |_| {
        let (private, stop) = (&cx.names.private, dispatch::if_finished(cx, &quote!(return tick;)));
        let fire = quote!(tick.fired |= #rows; #drain #stop);
        let later_timers = has_later_timers(cx).then(|| {
            quote! {
                machine.time.call_counted_and_waiting();
                while let #SOME(timer) = machine.time.next_called() { #fire }
            }
        });
        let settle = later_timers.as_ref().map(|_| quote!(machine.time.settle();));
        let may_be_zero = |timer: &TimerPlan| timer.timer.repeats && matches!(timer.timer.delay, Delay::TimeFrom(_));
        let ids = number(cx.plan.schedule.timers.iter().rposition(may_be_zero).map_or(0, |last| last + 1));
        let body = quote! {
            let (mut tick, mut beats) = (#private::Tick::new(dt), #private::ZeroBeats::<#ids>::none());
            #settle
            while let #SOME(timer) = tick.next_timed(&mut machine.time, &mut beats) { #fire }
            if tick.is_cut_short() {
                return tick;
            }
            #later_timers
            tick
        };
        Function::new(quote!(dt: #DURATION,), body).returning(&quote!(#private::Tick))
    });
    let (private, stop) = (&cx.names.private, dispatch::if_finished(cx, &quote!(return tick.report();)));
    let has_called = has_later_timers(cx).then(|| quote!(&&!machine.time.has_counted_or_waiting()));
    quote! {
        if !machine.time.has_timer_within(dt) #has_called {
            machine.time.advance(dt);
        } else {
            #private::cold_path();
            let timers = #run_timers;
            tick = tick.then(timers);
            if tick.is_cut_short() {
                return tick.report();
            }
            #stop
        }
    }
}

/// Whether any timer counts ticks or can wait. Those are tried after the ones whose time has just run out.
fn has_later_timers(cx: &Context) -> bool {
    cx.plan.schedule.timers.iter().any(|timer| counts_ticks(timer) || !timer.timer.repeats && timer.may_miss())
}

/// Starts the timers that a loaded save did not have, and whose time is an expression.
fn start_late_timers(cx: &Context, routines: &mut Routines) -> Option<TokenStream> {
    let late: Vec<usize> = (0..cx.plan.schedule.timers.len())
        .filter(|&index| cx.plan.schedule.timers[index].timer.delay.code().is_some())
        .gather();
    (cx.model.machine.options.serde && !late.is_empty()).then_some(())?;
    let (ids, starts) =
        (late.iter().map(|&index| number(index)), late.iter().map(|&index| clocks::start_timer(cx, routines, index)));
    Some(quote! {
        while let #SOME(timer) = machine.time.next_unstarted() {
            match timer { #(#ids => { #starts })* _ => break }
        }
    })
}

/// A call that tries the rows of `timer`, which is due.
fn timer_rows(cx: &Context, routines: &mut Routines) -> Option<TokenStream> {
    cx.plan.schedule.timers.first()?;
    Some(routines.call(Role::Action, "on_timer", &quote!(timer,), |routines| {
        let arms = cx.plan.schedule.timers.iter().enumerate().map(|(index, timer)| {
            let (id, slot) = (number(index), number(cx.plan.slots.timer_slots[index]));
            let (private, spend) = (&cx.names.private, quote!(machine.time.spend(due);));
            let (due, on_miss) = match (timer.timer.repeats, &timer.timer.delay) {
                (false, _) => (quote!(after(#slot)), quote!(machine.time.wait(#slot, #id);)),
                (true, &Delay::Time(period)) => {
                    let period = duration(period);
                    (quote!(every(#slot, #id, #period)), spend.clone())
                }
                (true, _) => (quote!(every_stored(#slot, #id, &machine.time)), spend.clone()),
            };
            let rows = rows::first_match(cx, routines, &timer.members, Some(&spend), &on_miss);
            quote!(#id => { let due = &mut #private::DueTimer::#due; #rows })
        });
        Function::new(quote!(timer: #U16,), quote!(match timer { #(#arms)* _ => false })).returning(&BOOL)
    }))
}

fn tick_rows(cx: &Context, routines: &mut Routines) -> Option<TokenStream> {
    cx.plan.schedule.on_tick.first()?;
    Some(routines.call(Role::Action, "on_tick", &quote!(), |routines| {
        let (core, mut candidates) =
            (&cx.names.core, search::candidates(cx, "TickCandidate", std::slice::from_ref(&cx.plan.schedule.on_tick)));
        let search = search::search(cx, routines, &cx.plan.schedule.on_tick, None, &mut candidates);
        let (definition, picked, firing) =
            (candidates.definition(), search::picked_type(cx, &candidates), search::fire_picked(&candidates));
        let body = quote! {
            #definition
            let found: #RESULT<#picked, #core::Reason> = #search;
            let #OK(picked) = found else { return false };
            #firing
            true
        };
        Function::new(quote!(), body).returning(&BOOL)
    }))
}
