//! Starting the clock and the timers of a state.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::values;
use crate::analyse::TimerPlan;
use crate::emit::common::context::Context;
use crate::emit::common::names::{DURATION, NONE, SOME, U32};
use crate::emit::common::pieces::{duration, number};
use crate::emit::common::routines::Routines;
use crate::lean::Lean;
use crate::model::StateId;
use crate::syntax::Delay;

/// The arguments that tell `time` which timer is meant, each with a comma.
pub fn slot_and_id(cx: &Context, index: usize) -> Option<TokenStream> {
    let (slot, id) = (number(cx.plan.slots.timer_slots[index]), number(index));
    (!cx.form.has_leaf_time).then(|| quote!(#slot, #id,))
}

pub fn start_clock(cx: &Context, state: StateId) -> TokenStream {
    cx.plan.slots.clocks.own(state).map(number).map(|slot| quote!(machine.time.start_clock(#slot);)).unwrap_or_default()
}

pub fn start_timers(cx: &Context, routines: &mut Routines, state: StateId) -> TokenStream {
    cx.plan.slots.timers_of[state.0].iter().map(|&index| start_timer(cx, routines, index)).gather()
}

pub fn start_timer(cx: &Context, routines: &mut Routines, index: usize) -> TokenStream {
    let plan = &cx.plan.schedule.timers[index];
    let timer = slot_and_id(cx, index);
    let in_ticks = if plan.timer.repeats { "start_every_ticks" } else { "start_after_ticks" };
    let (method, time) = match &plan.timer.delay {
        Delay::Time(time) => ("start_timer", duration(*time)),
        Delay::TimeFrom(code) => (
            if plan.timer.repeats { "start_period" } else { "start_timer" },
            values::time(cx, routines, index, code, &DURATION),
        ),
        Delay::Ticks(count) => (in_ticks, quote!(#count)),
        Delay::TicksFrom(code) => (in_ticks, values::time(cx, routines, index, code, &U32)),
    };
    let method = format_ident!("{method}");
    match plan.timer.delay.code() {
        Some(_) => quote!(let time = #time; machine.time.#method(#timer time);),
        None => quote!(machine.time.#method(#timer #time);),
    }
}

fn overdue(cx: &Context, timer: &TimerPlan) -> TokenStream {
    let private = &cx.names.private;
    let kind = match (timer.timer.repeats, timer.stays()) {
        (true, _) => quote!(Repeats),
        (_, true) => quote!(IsSpent),
        _ => quote!(Waits),
    };
    quote!(#private::Overdue::#kind)
}

/// For `from_status`: starts the clock and the timers of `state` with `elapsed` behind them.
pub fn resume(cx: &Context, routines: &mut Routines, state: StateId) -> TokenStream {
    let clock =
        cx.plan.slots.clocks.own(state).map(number).map(|slot| quote!(machine.time.resume_clock(#slot, elapsed);));
    let timers = cx.plan.slots.timers_of[state.0].iter().map(|&index| {
        let (timer, slot, id) =
            (&cx.plan.schedule.timers[index], number(cx.plan.slots.timer_slots[index]), number(index));
        match timer.timer.delay {
            Delay::Time(_) => {
                let (start, overdue) = (start_timer(cx, routines, index), overdue(cx, timer));
                quote!(#start machine.time.skip(#slot, elapsed, #overdue);)
            }
            Delay::Ticks(_) => start_timer(cx, routines, index),
            Delay::TimeFrom(_) => quote!(machine.time.start_later(#slot, #id, #SOME(elapsed));),
            Delay::TicksFrom(_) => quote!(machine.time.start_later(#slot, #id, #NONE);),
        }
    });
    clock.into_iter().chain(timers).gather()
}

/// Starts the timers whose time is an expression, which a load or `from_status` could not evaluate.
pub fn start_late_timers(cx: &Context, routines: &mut Routines) -> Option<TokenStream> {
    let options = &cx.model.machine.options;
    (options.serde || options.status).then_some(())?;
    let late = cx.plan.schedule.timers.iter().enumerate().filter(|(_, timer)| timer.timer.delay.code().is_some());
    let arms = late.map(|(index, timer)| {
        let (id, slot, start) =
            (number(index), number(cx.plan.slots.timer_slots[index]), start_timer(cx, routines, index));
        if !options.status {
            return quote!(#id => { #start });
        }
        let overdue = overdue(cx, timer);
        quote!(#id => {
            let passed = machine.time.passed(#slot);
            #start
            if let #SOME(passed) = passed { machine.time.skip(#slot, passed, #overdue); }
        })
    });
    let arms = Some(arms.gather::<TokenStream>()).filter(|arms| !arms.is_empty())?;
    Some(quote!(while let #SOME(timer) = machine.time.next_unstarted() { match timer { #arms _ => break } }))
}
