//! Puts saved progress into a timer's slots.

use core::time::Duration;

use crate::__private::timer::{Timer, Turn};
use crate::__private::{Length, Progress, TimerShape};

/// Finds the timers that one entry of a save names.
#[derive(Default)]
pub(super) struct Finder {
    /// A bit for each of the state's first timers that has been found.
    found: u128,
}

impl Finder {
    /// The place in `timers` of the one that a save calls `trigger`, or their count if there is none.
    ///
    /// Releases differ in how they lay a trigger out, so white space and trailing commas count only to break a tie. A
    /// row may have moved into a part or out of one, so the names of parts are ignored for timers that are still free.
    pub fn position(&mut self, timers: &[TimerShape], trigger: &str) -> usize {
        let is_alike = |own, saved| without_layout(own).eq(without_layout(saved));
        let exact = timers.iter().position(|timer| timer.trigger == trigger);
        let alike = || timers.iter().position(|timer| is_alike(timer.trigger, trigger));
        let moved = || {
            timers.iter().zip(0..u128::BITS).position(|(timer, bit)| {
                self.found >> bit & 1 == 0 && is_alike(without_parts(timer.trigger), without_parts(trigger))
            })
        };
        let position = exact.or_else(alike).or_else(moved).unwrap_or(timers.len());
        self.found |= u32::try_from(position).ok().and_then(|bit| 1_u128.checked_shl(bit)).unwrap_or(0);
        position
    }
}

/// The `after(1s)` of `Attack::after(1s)`.
fn without_parts(trigger: &str) -> &str {
    let head = trigger.split('(').next().unwrap_or(trigger);
    &trigger[head.rfind("::").map_or(0, |at| at + 2)..]
}

fn without_layout(trigger: &str) -> impl Iterator<Item = char> {
    let is_trailing = |at: usize| trigger[at + 1..].trim_start().starts_with([')', ']', '}', '>', '|']);
    let kept = trigger.char_indices().filter(move |&(at, it)| !(it.is_whitespace() || it == ',' && is_trailing(at)));
    kept.map(|(_, character)| character)
}

/// How a timer stands if the save does not have it.
pub(super) const fn fresh(timer: &TimerShape) -> Progress {
    match timer.length {
        Length::Time(None) | Length::Ticks(None) => Progress::Unstarted,
        Length::Time(Some(left)) => Progress::Time { left },
        Length::Ticks(Some(left)) if timer.repeats => Progress::EveryTicks { left, period: left, due: false },
        Length::Ticks(Some(left)) => Progress::Ticks { left },
    }
}

/// Gives `None` if this timer could never have had that progress.
pub(super) fn set(slots: &mut [Timer], timer: &TimerShape, progress: Progress) -> Option<()> {
    let &TimerShape { id, slot, repeats, can_wait, can_be_overdue, length, .. } = timer;
    slots[slot] = match (progress, length, repeats) {
        (Progress::Unstarted, Length::Time(None) | Length::Ticks(None), _) => Timer::Unstarted { id },
        (Progress::Passed { time }, Length::Time(None), _) => {
            Timer::Passed { id, secs: time.as_secs(), nanos: time.subsec_nanos() }
        }
        (Progress::Spent, _, false) => Timer::Off,
        (Progress::Overdue, Length::Time(_), false) if can_be_overdue => Timer::Waiting { id, turn: Turn::Overdue },
        (Progress::Overdue, Length::Time(_), false) => Timer::timing(id, Duration::ZERO),
        (Progress::Waiting, Length::Time(_), false) if !can_wait => Timer::timing(id, Duration::ZERO),
        (Progress::Waiting, _, false) => Timer::Waiting { id, turn: Turn::Next },
        (Progress::Time { left }, Length::Time(None), false) => Timer::timing(id, left),
        (Progress::Time { left }, Length::Time(Some(whole)), _) if left <= whole => Timer::timing(id, left),
        (Progress::EveryTime { left, period }, Length::Time(None), true) if left <= period => {
            slots[slot + 1] = Timer::Period { secs: period.as_secs(), nanos: period.subsec_nanos() };
            Timer::timing(id, left)
        }
        (Progress::Ticks { left }, Length::Ticks(whole), false) if whole.is_none_or(|whole| left <= whole) => {
            Timer::counting(id, left, None)
        }
        (Progress::EveryTicks { left, period, due }, Length::Ticks(whole), true)
            if left <= period && whole.is_none_or(|whole| period == whole) =>
        {
            Timer::Counting { id, left, period: Some(period), turn: if due { Turn::Next } else { Turn::NotDue } }
        }
        _ => return None,
    };
    Some(())
}
