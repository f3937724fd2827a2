//! `tick` and the clocks.

use proc_macro2::TokenStream;
use quote::quote;

use super::offers::{self, Offering};
use super::passes::{self, Pass};
use super::rows::{self, Trying};
use super::{clocks, kept, search, settling, trials};
use crate::analyse::TimerPlan;
use crate::emit::common::contents;
use crate::emit::common::context::Context;
use crate::emit::common::names::{BOOL, DURATION, OK, OPTION, RESULT, SOME, U16, U32};
use crate::emit::common::pieces::{Access, duration, number};
use crate::emit::common::routines::Routines;
use crate::emit::common::signatures::{Function, Role};
use crate::emit::observe::{coverage, errors, reports, searches};
use crate::lean::Lean;
use crate::lower::{Member, Phase, TICK};
use crate::model::ROOT;
use crate::syntax::{Delay, Hook};

fn counts_ticks(timer: &TimerPlan) -> bool {
    timer.timer.delay.counts_ticks()
}

pub fn time_methods(cx: &Context, routines: &mut Routines) -> Option<TokenStream> {
    cx.plan.slots.keeps_time.then_some(())?;
    let (core, tick, shared) = (&cx.names.core, tick(cx, routines), contents::open_core(cx, routines, Access::Shared));
    let signature = cx.signatures.method(
        "tick",
        &quote!(&mut self, dt: #DURATION,),
        &cx.signatures.or_error(&quote!(#core::Ticked)),
    );
    let errors = cx.signatures.errors_doc();
    let overdue = cx
        .model
        .machine
        .options
        .status
        .then(|| quote!(if machine.time.has_overdue() { return #SOME(#DURATION::ZERO); }));
    let timer = quote!(machine.time.time_to_next_timer());
    let soonest = if kept::has_deadlines(cx) { quote!(machine.kept.sooner(#timer)) } else { timer };
    let owed = cx.form.can_owe_done.then(|| quote!(if !machine.owed.is_empty() { return #SOME(#DURATION::ZERO); }));
    let read = coverage::report_clock_read(cx);
    let constness = read.is_none().then(|| quote!(const));
    Some(quote! {
        /// Moves time on by `dt`: runs `update` hooks, fires the timers that are due, then tries the `tick` rows.
        #errors
        #[doc(alias("advance", "update"))]
        #[inline]
        #signature { #tick }

        /// The time since [`state`](Self::state) was entered.
        #[inline]
        #[must_use]
        pub #constness fn elapsed(&self) -> #DURATION { #shared #read machine.time.clock(0).elapsed() }

        /// The ticks since [`state`](Self::state) was entered.
        #[inline]
        #[must_use]
        pub #constness fn ticks(&self) -> #U32 { #shared #read machine.time.clock(0).ticks() }

        /// Whether no tick has been counted since [`state`](Self::state) was entered.
        #[inline]
        #[must_use]
        pub #constness fn just_entered(&self) -> #BOOL { Self::ticks(self) == 0 }

        /// The time until a timer or a deadline is due. Those in ticks, and timers that wait, do not count.
        #[inline]
        #[must_use]
        pub fn time_to_next_timer(&self) -> #OPTION<#DURATION> { #shared #owed #overdue #soonest }
    })
}

/// Leaves `tick` early.
fn end(cx: &Context) -> TokenStream {
    let (sample, report) = (reports::report_sample(cx), cx.signatures.result(&quote!(tick.report())));
    quote!(#sample return #report;)
}

fn tick(cx: &Context, routines: &mut Routines) -> TokenStream {
    let (private, new_queue, note) = (&cx.names.private, &cx.signatures.new_queue, &quote!(tick.fired |=));
    let (first_sight, new_call) = (reports::report_first_sight(cx), errors::begin_call(cx));
    let (sample, late_timers) = (reports::report_sample(cx), clocks::start_late_timers(cx, routines));
    let (mutable, stop) = (contents::open_core(cx, routines, Access::Mutable), cx.states.if_finished(&end(cx)));
    let round = settling::round(cx, routines);
    let catch_up = settling::catch_up(cx, routines).map(|catch_up| match &round {
        Some(round) => quote!(if #catch_up { tick.fired = true; let _ = #round; } #stop),
        None => quote!(tick.fired |= #catch_up; #stop),
    });
    let count_deadlines = kept::has_deadlines(cx).then(|| quote!(machine.kept.count_tick();));
    let phases = TICK.map(|phase| match phase {
        Phase::Update => Some(update(cx, routines, stop.as_ref())),
        Phase::Timers => Some(pass_time(cx, routines)),
        Phase::Round => round.as_ref().map(|round| quote!(tick.fired |= #round;)),
        Phase::Expiry => {
            let expire = kept::expire(cx, routines, &quote!(Round));
            round.as_ref().map(|_| quote!(#expire #stop))
        }
        Phase::TickRows => {
            let rows = tick_rows(cx, routines).map(|rows| searches::reported(cx, rows));
            rows.map(|rows| settling::settle(cx, routines, Some(&rows), note))
        }
        Phase::Event => None,
    });
    let report = cx.signatures.result(&quote!(tick.report()));
    quote! {
        #mutable
        #first_sight
        #new_call
        let mut tick = #private::Tick::new(dt);
        #stop
        #late_timers
        #new_queue
        #count_deadlines
        #catch_up
        #(#phases)*
        #sample
        #report
    }
}

/// `stop` ends the tick if the machine has finished.
fn update(cx: &Context, routines: &mut Routines, stop: Option<&TokenStream>) -> TokenStream {
    let hooks = passes::visit_inside(cx, routines, Pass::Hooks(Hook::Update), ROOT);
    let settle = hooks.as_ref().and(cx.signatures.new_queue.as_ref()).map(|_| {
        let settle = settling::settle(cx, routines, None, &quote!(tick.fired |=));
        quote!(#settle #stop)
    });
    let count_down = cx.plan.schedule.timers.iter().any(counts_ticks).then(|| quote!(machine.time.count_down();));
    quote!(#hooks machine.time.count_tick(); #count_down #settle)
}

/// Advances the clocks and fires the timers. Most ticks have no timer to try, so that code is a function of its own.
fn pass_time(cx: &Context, routines: &mut Routines) -> TokenStream {
    let (private, expire) = (&cx.names.private, kept::expire(cx, routines, &quote!(Rest(dt))));
    let Some(rows) = timer_rows(cx, routines) else { return quote!(machine.time.advance(dt); #expire) };
    let run_timers = routines.call(Role::Action, "run_timers", &quote!(dt,), |routines| {
        Function::new(quote!(dt: #DURATION,), run_timers(cx, routines, &rows)).returning(&quote!(#private::Tick))
    });
    let (end, stop) = (end(cx), cx.states.if_finished(&end(cx)));
    quote! {
        if machine.time.pass_quietly(dt) {
            #expire
        } else {
            #private::cold_path();
            let timers = #run_timers;
            tick = tick.then(timers);
            if tick.is_cut_short() { #end }
            #stop
        }
    }
}

/// Steps 2 and 3. `rows` tries those of the timer that is due.
fn run_timers(cx: &Context, routines: &mut Routines, rows: &TokenStream) -> TokenStream {
    let (private, stop) = (&cx.names.private, cx.states.if_finished(&quote!(return tick;)));
    let settle = settling::settle(cx, routines, Some(rows), &quote!(tick.fired |=));
    let fire = quote!(#settle #stop);
    let steps = if cx.form.has_leaf_time { timer_of_leaf(cx, &fire) } else { all_timers(cx, routines, &fire) };
    quote!(let mut tick = #private::Tick::new(dt); #steps tick)
}

fn all_timers(cx: &Context, routines: &mut Routines, fire: &TokenStream) -> TokenStream {
    let later_timers = has_later_timers(cx).then(|| {
        quote! {
            machine.time.call_counted_and_waiting();
            while let #SOME(timer) = machine.time.next_called() { #fire }
        }
    });
    let (private, settle) = (&cx.names.private, later_timers.as_ref().map(|_| quote!(machine.time.settle();)));
    let may_be_zero = |timer: &TimerPlan| timer.timer.repeats && matches!(timer.timer.delay, Delay::TimeFrom(_));
    let ids = number(cx.plan.schedule.timers.iter().rposition(may_be_zero).map_or(0, |last| last + 1));
    let left = kept::has_deadlines(cx).then(|| quote!(let mut left = dt;));
    let up_to_timer =
        kept::expire(cx, routines, &quote!(UpToTimer(left - tick.left()))).map(|it| quote!(#it left = tick.left();));
    let rest = kept::expire(cx, routines, &quote!(Rest(left)));
    quote! {
        let mut beats = #private::ZeroBeats::<#ids>::none();
        #settle
        #left
        while let #SOME(timer) = tick.next_timed(&mut machine.time, &mut beats) { #up_to_timer #fire }
        if tick.is_cut_short() { return tick; }
        #rest
        #later_timers
        machine.time.begin_lull();
    }
}

/// A leaf whose timer waits has no other, so a tick has work in only one of the two steps.
fn timer_of_leaf(cx: &Context, fire: &TokenStream) -> TokenStream {
    let timed = quote!(while tick.reaches_timer(&mut machine.time) { #fire });
    if !has_later_timers(cx) {
        return timed;
    }
    quote!(let was_waiting = machine.time.is_waiting(); #timed if was_waiting { #fire })
}

/// Whether any timer counts ticks or can wait. Those are tried after the ones whose time has just run out.
fn has_later_timers(cx: &Context) -> bool {
    let may_wait = |timer: &TimerPlan| timer.may_miss() || timer.can_be_overdue(cx.model);
    cx.plan.schedule.timers.iter().any(|timer| counts_ticks(timer) || !timer.timer.repeats && may_wait(timer))
}

/// A call that tries the rows of `timer`, which is due. With a `LeafTime`, that is the first leaf's.
fn timer_rows(cx: &Context, routines: &mut Routines) -> Option<TokenStream> {
    cx.plan.schedule.timers.first()?;
    let members: Vec<&Member> = cx.plan.schedule.timers.iter().concat_map(|timer| &timer.members).copied().gather();
    let (parameter, argument, subject) = match cx.form.has_leaf_time {
        true => (quote!(), quote!(), quote!(machine.active.first)),
        false => (quote!(timer: #U16,), quote!(timer,), quote!(timer)),
    };
    Some(trials::host(cx, routines, "on_timer", &members, &argument, |routines| {
        let arms = cx.plan.schedule.timers.iter().enumerate().map(|(index, timer)| {
            let (id, slot) = (number(index), number(cx.plan.slots.timer_slots[index]));
            let (private, spend) = (&cx.names.private, quote!(machine.time.spend(due);));
            let (due, on_miss) = match (timer.timer.repeats, &timer.timer.delay) {
                (false, _) => {
                    let timer = clocks::slot_and_id(cx, index);
                    (quote!(after(#slot)), quote!(machine.time.wait(#timer);))
                }
                (true, &Delay::Time(period)) => {
                    let period = duration(period);
                    (quote!(every(#slot, #id, #period)), spend.clone())
                }
                (true, _) => (quote!(every_stored(#slot, #id, &mut machine.time)), spend.clone()),
            };
            let rows = rows::first_match(cx, routines, &timer.members, Some(&spend), &on_miss);
            let pattern = if cx.form.has_leaf_time { cx.states.leaf(timer.state) } else { quote!(#id) };
            quote!(#pattern => { let due = &mut #private::DueTimer::#due; #rows })
        });
        Function::new(parameter, quote!(match #subject { #(#arms)* _ => false })).returning(&BOOL)
    }))
}

fn tick_rows(cx: &Context, routines: &mut Routines) -> Option<TokenStream> {
    let members = &cx.plan.schedule.on_tick[..];
    members.first()?;
    if offers::is_needed(members) {
        return Some(trials::host(cx, routines, "on_tick", members, &quote!(dt,), |routines| {
            let (private, search) =
                (&cx.names.private, Offering { cx, members, event: None, trying: Trying::Acting }.statements(routines));
            let body =
                quote!(let offer = &mut #private::Offer::<0>::new(#private::Origin::Raised); #search offer.fired);
            Function::new(quote!(dt: #DURATION,), body).returning(&BOOL)
        }));
    }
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
