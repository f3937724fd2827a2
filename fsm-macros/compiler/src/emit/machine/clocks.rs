//! Starting the clock and the timers of a state.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::user_code;
use crate::emit::common::context::Context;
use crate::emit::common::names::{DURATION, U32};
use crate::emit::common::pieces::{duration, number};
use crate::emit::common::routines::Routines;
use crate::lean::Lean;
use crate::model::StateId;
use crate::syntax::Delay;

pub fn start_clock(cx: &Context, state: StateId) -> TokenStream {
    cx.plan.slots.clocks.own(state).map(number).map(|slot| quote!(machine.time.start_clock(#slot);)).unwrap_or_default()
}

pub fn start_timers(cx: &Context, routines: &mut Routines, state: StateId) -> TokenStream {
    cx.plan.slots.timers_of[state.0].iter().map(|&index| start_timer(cx, routines, index)).gather()
}

pub fn start_timer(cx: &Context, routines: &mut Routines, index: usize) -> TokenStream {
    let plan = &cx.plan.schedule.timers[index];
    let (slot, id, routine) = (
        number(cx.plan.slots.timer_slots[index]),
        number(index),
        cx.names.of_row(plan.members[0].row, &format!("_timer_{index}")),
    );
    let in_ticks = if plan.timer.repeats { "start_every_ticks" } else { "start_after_ticks" };
    let (method, time) = match &plan.timer.delay {
        Delay::Time(time) => ("start_timer", duration(*time)),
        Delay::TimeFrom(code) => (
            if plan.timer.repeats { "start_period" } else { "start_timer" },
            user_code::expression(cx, routines, &routine, code, &DURATION, plan.state),
        ),
        Delay::Ticks(count) => (in_ticks, quote!(#count)),
        Delay::TicksFrom(code) => (in_ticks, user_code::expression(cx, routines, &routine, code, &U32, plan.state)),
    };
    let method = format_ident!("{method}");
    match plan.timer.delay.code() {
        Some(_) => quote!(let time = #time; machine.time.#method(#slot, #id, time);),
        None => quote!(machine.time.#method(#slot, #id, #time);),
    }
}
