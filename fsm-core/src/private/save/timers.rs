//! Puts saved progress into a timer's slots.

use core::time::Duration;

use crate::__private::timer::{Timer, Turn};
use crate::__private::{Length, Progress, TimerShape};

/// The place in `timers` of the one that a save calls `trigger`, or their count if there is none.
///
/// Releases differ in how they lay a trigger out, so white space and trailing commas count only to break a tie. So do
/// the names of parts before it, since a row may have moved into one or out of it.
pub(super) fn position(timers: &[TimerShape], trigger: &str) -> usize {
    let exact = timers.iter().position(|timer| timer.trigger == trigger);
    let alike = |name: fn(&str) -> &str| {
        timers.iter().position(|timer| without_layout(name(timer.trigger)).eq(without_layout(name(trigger))))
    };
    exact.or_else(|| alike(|whole| whole)).or_else(|| alike(without_parts)).unwrap_or(timers.len())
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
