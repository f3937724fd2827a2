//! `tick` and the clocks.

use proc_macro2::TokenStream;
use quote::quote;

use super::names::{BOOL, DURATION, OK, OPTION, RESULT, SOME, U16, U32};
use super::passes::Pass;
use super::signatures::{Function, Role};
use super::storage::Access;
use super::{Emitter, number};
use crate::model::ROOT;
use crate::plan::TimerPlan;
use crate::syntax::{Delay, Hook};

fn counts_ticks(timer: &TimerPlan) -> bool {
    matches!(timer.timer.delay, Delay::Ticks(_) | Delay::TicksFrom(_))
}

impl Emitter<'_> {
    pub(super) fn time_methods(&self) -> Option<TokenStream> {
        self.plan.slots.keeps_time.then_some(())?;
        let (core, tick, shared) = (&self.names.core, self.tick(), self.open_core(Access::Shared));
        let signature = self.signatures.method("tick", &quote!(&mut self, dt: #DURATION,), &quote!(#core::Ticked));
        let owed = self.can_owe_done.then(|| quote!(if !machine.owed.is_empty() { return #SOME(#DURATION::ZERO); }));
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

    fn tick(&self) -> TokenStream {
        let (private, new_queue) = (&self.private, &self.signatures.new_queue);
        let (sample, late_timers) = (self.report_sample(), self.start_late_timers());
        let (mutable, stop) = (self.open_core(Access::Mutable), self.if_finished(&quote!(return tick.report();)));
        let update = self.visit_inside(Pass::Hooks(Hook::Update), ROOT);
        let drain = self.drain().map(|drain| quote!(tick.fired |= #drain;));
        let after_update = drain.as_ref().filter(|_| update.is_some()).map(|drain| quote!(#drain #stop));
        let catch_up = self.catch_up().map(|catch_up| quote!(tick.fired |= #catch_up; #stop));
        let timers = self.pass_time(drain.as_ref());
        let count_down = self.plan.timers.iter().any(counts_ticks).then(|| quote!(machine.time.count_down();));
        let rows = self.tick_rows().map(|rows| quote!(tick.fired |= #rows; #drain));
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

    /// Steps 2 and 3. Most ticks have no timer to try, so the code for those that have stands apart.
    fn pass_time(&self, drain: Option<&TokenStream>) -> TokenStream {
        let Some(rows) = self.timer_rows() else { return quote!(machine.time.advance(dt);) };
        let run_timers = self.call(Role::Action, "run_timers", &quote!(dt,), || {
            let (private, stop) = (&self.private, self.if_finished(&quote!(return tick;)));
            let fire = quote!(tick.fired |= #rows; #drain #stop);
            let third_step = self.has_third_step().then(|| {
                quote! {
                    machine.time.call_counted_and_waiting();
                    while let #SOME(timer) = machine.time.next_called() { #fire }
                }
            });
            let settle = third_step.as_ref().map(|_| quote!(machine.time.settle();));
            let may_be_zero =
                |timer: &TimerPlan| timer.timer.repeats && matches!(timer.timer.delay, Delay::TimeFrom(_));
            let ids = number(self.plan.timers.iter().rposition(may_be_zero).map_or(0, |last| last + 1));
            let body = quote! {
                let (mut tick, mut beats) = (#private::Tick::new(dt), #private::ZeroBeats::<#ids>::none());
                #settle
                while let #SOME(timer) = tick.next_timed(&mut machine.time, &mut beats) { #fire }
                if tick.is_cut_short() {
                    return tick;
                }
                #third_step
                tick
            };
            Function::new(quote!(dt: #DURATION,), body).returning(&quote!(#private::Tick))
        });
        let (private, stop) = (&self.private, self.if_finished(&quote!(return tick.report();)));
        let has_called = self.has_third_step().then(|| quote!(&&!machine.time.has_counted_or_waiting()));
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

    /// Whether any timer counts ticks or can wait.
    fn has_third_step(&self) -> bool {
        self.plan.timers.iter().any(|timer| counts_ticks(timer) || !timer.timer.repeats && self.plan.may_miss(timer))
    }

    /// Starts the timers that a loaded save did not have, and whose time is an expression.
    fn start_late_timers(&self) -> Option<TokenStream> {
        let late: Vec<usize> =
            (0..self.plan.timers.len()).filter(|&index| self.plan.timers[index].timer.delay.code().is_some()).collect();
        (self.model.machine.options.serde && !late.is_empty()).then_some(())?;
        let (ids, starts) =
            (late.iter().map(|&index| number(index)), late.iter().map(|&index| self.start_timer(index)));
        Some(quote! {
            while let #SOME(timer) = machine.time.next_unstarted() {
                match timer { #(#ids => { #starts })* _ => break }
            }
        })
    }

    /// A call that tries the rows of `timer`, which is due.
    fn timer_rows(&self) -> Option<TokenStream> {
        self.plan.timers.first()?;
        Some(self.call(Role::Action, "on_timer", &quote!(timer,), || {
            let arms = self.plan.timers.iter().enumerate().map(|(index, timer)| {
                let (id, slot) = (number(index), number(self.plan.slots.timer_slots[index]));
                let (private, spend) = (&self.private, quote!(machine.time.spend(due);));
                let (due, on_miss) = match (timer.timer.repeats, &timer.timer.delay) {
                    (false, _) => (quote!(after(#slot)), quote!(machine.time.wait(#slot, #id);)),
                    (true, &Delay::Time(period)) => {
                        let period = super::walk::duration(period);
                        (quote!(every(#slot, #id, #period)), spend.clone())
                    }
                    (true, _) => (quote!(every_stored(#slot, #id, &machine.time)), spend.clone()),
                };
                let rows =
                    self.first_match(timer.members.iter().map(|&id| self.plan.member(id)), Some(&spend), &on_miss);
                quote!(#id => { let due = &mut #private::DueTimer::#due; #rows })
            });
            Function::new(quote!(timer: #U16,), quote!(match timer { #(#arms)* _ => false })).returning(&BOOL)
        }))
    }

    fn tick_rows(&self) -> Option<TokenStream> {
        self.plan.on_tick.first()?;
        Some(self.call(Role::Action, "on_tick", &quote!(), || {
            let (core, mut steps) =
                (&self.names.core, self.steps("TickStep", std::slice::from_ref(&self.plan.on_tick)));
            let search = self.search(&self.plan.on_tick, None, &mut steps);
            let (definition, picked, firing) = (steps.definition(), self.picked_type(&steps), self.fire_picked(&steps));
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
}
