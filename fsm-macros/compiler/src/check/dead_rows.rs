//! Rows that can never fire, for a reason that takes comparing times or patterns.
//!
//! These are warnings, and the rows stay in the machine.

use super::parts;
use crate::analyse::{Plan, TimerPlan};
use crate::findings::{Finding, Findings, Lint};
use crate::lean::Lean;
use crate::lower::{Known, MemberId, Reading, always_matches, refutable_patterns};
use crate::model::{EventId, Row, StateId, Trigger};
use crate::ordered::Map;
use crate::rust::{Shape, is_covered};
use crate::syntax::Delay;

/// A pattern is compared with this many before it, which keeps the work linear.
const PATTERNS_COMPARED: usize = 64;

/// For each member that has been looked at: the row that always comes first, or `None` if the member can fire.
type Verdicts<'a> = Map<MemberId, Option<&'a Row>>;

pub fn check(plan: &Plan, findings: &mut Findings) {
    let mut verdicts = Verdicts::new();
    outrun_timers(plan, &mut verdicts);
    plan.model.event_ids().for_each(|event| covered_patterns(plan, event, &mut verdicts));
    for members in plan.lowered.members.chunk_by(|a, b| a.row.index == b.row.index) {
        let live = members.iter().filter(|member| plan.is_live(member));
        let rivals: Option<Vec<&Row>> = live.map(|member| *verdicts.get(&member.id)?).collect();
        let (row, Some(&[rival, ..])) = (members[0].row, rivals.as_deref()) else { continue };
        let (reason, help) = match row.trigger {
            Trigger::Timer(_) => (
                format!("`{}` always leaves the state before this is due", rival.head()),
                "remove one of them, or give the other row a guard; \
                to wait longer, start this row from the other's target",
            ),
            _ => (
                format!("every payload that it fits is taken first, as by `{}` above it", rival.head()),
                "the first row that matches wins, so remove this row, move it up, or narrow an earlier pattern",
            ),
        };
        if !plan.model.allows(Lint::Shadowed, &row.attributes) {
            let finding = Finding::new(row.written.head, format!("this row can never fire: {reason}"));
            let of_part = parts::move_above(rival, row).filter(|_| !matches!(row.trigger, Trigger::Timer(_)));
            findings.add(finding.help(of_part.as_deref().unwrap_or(help)).warning(Lint::Shadowed));
        }
    }
}

/// Whether it counts ticks, and how much, if that is written out.
fn length(timer: &TimerPlan) -> Option<(bool, u128)> {
    match timer.timer.delay {
        Delay::Time(time) => Some((false, time.as_nanos())),
        Delay::Ticks(ticks) => Some((true, ticks.into())),
        Delay::TimeFrom(_) | Delay::TicksFrom(_) => None,
    }
}

/// A state is never active for longer than the shortest timer that is sure to leave it or an ancestor.
fn outrun_timers<'a>(plan: &Plan<'a>, verdicts: &mut Verdicts<'a>) {
    let (tree, timers) = (plan.tree, &plan.schedule.timers);
    let mut soonest: Map<(StateId, bool), (u128, usize)> = Map::new();
    for (index, timer) in timers.iter().enumerate() {
        let mut moves = timer.members.iter().concat_map(|member| &member.moves);
        if let Some((in_ticks, length)) = length(timer)
            && !timer.may_miss()
            && moves.all(|movement| movement.left_for_good(tree, timer.state).is_some())
        {
            let known = soonest.get_or_insert_with((timer.state, in_ticks), || (length, index));
            *known = (length, index).min(*known);
        }
    }
    for (index, timer) in timers.iter().enumerate() {
        let Some((in_ticks, length)) = length(timer) else { continue };
        let rival = tree.lineage(timer.state).find_map(|state| {
            let &(limit, rival) = soonest.get(&(state, in_ticks))?;
            (limit < length || state == timer.state && (limit, rival) < (length, index))
                .then(|| timers[rival].members[0].row)
        });
        verdicts.extend(timer.members.iter().map(|member| (member.id, rival)));
    }
}

fn covered_patterns<'a>(plan: &Plan<'a>, event: EventId, verdicts: &mut Verdicts<'a>) {
    let (tree, mut earlier) = (plan.tree, Map::<StateId, Vec<(&Row, Shape)>>::new());
    for member in &plan.schedule.on_event[event.0] {
        let (row, patterns) = (member.row, refutable_patterns(member.row, event, Reading::NamesBind));
        let shape =
            patterns.as_ref().map_or(Shape::Any, |patterns| Shape::Or(patterns.iter().map(|it| it.shape()).gather()));
        // With regions, a row from an ancestor may be passed over where this one is not.
        let sources = tree.lineage(member.source).take(if tree.has_regions { 1 } else { usize::MAX });
        let rivals = sources.filter_map(|source| earlier.get(&source)).concat_map(|rows| rows.iter().rev());
        let applies = |rival: &Row| {
            rival.except.iter().all(|&it| row.except.contains(&it) || !tree.can_be_active_together(it, member.source))
        };
        let (rivals, shapes): (Vec<&Row>, Vec<&Shape>) =
            rivals.take(PATTERNS_COMPARED).filter(|it| applies(it.0)).map(|it| (it.0, &it.1)).unzip();
        // Going up from this row, blame the one that completes the cover of its pattern.
        let needed =
            || (1..=shapes.len()).find(|&count| is_covered(&shape, &shapes[..count])).map(|count| rivals[count - 1]);
        let rival = is_covered(&shape, &shapes).then(needed).flatten();
        let verdict = verdicts.get_or_insert_with(member.id, || rival);
        *verdict = verdict.and(rival);
        let known = Known { is_not_excepted: true, ..Known::default() };
        if patterns.is_some() && always_matches(row, known) && (!tree.has_regions || row.sources.len() == 1) {
            earlier.get_or_default(member.source).push((row, shape));
        }
    }
}
