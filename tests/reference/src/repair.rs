//! Shared with the build script, so that both arrive at the same chart.

use crate::{Chart, Effect, Gain, Jump};

/// Takes from each row in turn what can make a cycle: its raises or, if it has none, its targets.
pub fn cut(chart: &mut Chart, rows: &[usize]) {
    for &index in rows {
        let row = &mut chart.rows[index];
        let effects: Vec<&mut Effect> =
            row.arms.iter_mut().map(|(_, effect)| effect).chain([&mut row.effect]).collect();
        if effects.iter().any(|effect| !effect.raises.is_empty()) {
            effects.into_iter().for_each(|effect| effect.raises.clear());
        } else {
            (row.scrutinee, row.arms, row.effect) = (None, vec![(Jump::Stay, Effect::default())], Effect::default());
            row.attempt.take_if(|attempt| attempt.gives == Gain::Token);
        }
        // A `pop` may have lost its `push`.
        for index in 0..chart.rows.len() {
            let has_stack = |&member: &usize| chart.has_stack_around(member);
            if matches!(chart.rows[index].arms[0].0, Jump::Pop)
                && !chart.members(&chart.rows[index]).iter().all(has_stack)
            {
                let row = &mut chart.rows[index];
                (row.trigger, row.guard, row.arms[0].0) =
                    (crate::Trigger::Events(vec![0], crate::Pattern::Bare), None, Jump::Stay);
                (row.attempt, row.effect) = (None, Effect::default());
            }
        }
    }
}
