//! A path through a slice, played again on the whole table so that it can be shown.

use super::calls::{is_finished, step};
use super::choices::{Answer, Script};
use super::judge::{Path, follow_order};
use super::play::{Note, Play};
use super::situation::{Frames, Mark, Outline, Situation};
use super::slice::Slice;
use crate::analyse::Plan;
use crate::lean::Lean;
use crate::lower::Member;
use crate::model::{EventId, Rule, StateId};
use crate::syntax::Claim;

pub struct Run<'a> {
    pub steps: Vec<RunStep<'a>>,
    /// Its calls, and the timers or deadlines after the first of their tick.
    pub length: usize,
    /// For an order rule, the state that must not be entered.
    pub entered: Option<StateId>,
    /// The member that completes the breach, unless the start does.
    pub culprit: Option<&'a Member<'a>>,
    /// By member: whether the rule depends on it.
    pub matters: Vec<bool>,
    /// By state: whether the rule depends on its children.
    pub follows: Vec<bool>,
}

/// A call, a timer or a deadline, with all that follows from it.
#[derive(Default)]
pub struct RunStep<'a> {
    pub notes: Vec<Note<'a>>,
    pub active: Vec<StateId>,
    /// The outermost of each saved state, newest first.
    pub saved: Vec<StateId>,
    pub kept: Vec<EventId>,
}

/// `None` if the whole table does not do the same, which only a rough slice allows.
pub fn replay<'a>(
    plan: &'a Plan<'a>,
    (rule, slice): (&Rule, &Slice),
    path: &Path,
    is_bad_end: &dyn Fn(&Outline) -> bool,
) -> Option<Run<'a>> {
    let (whole, mut frames, mut script) = (Slice::whole(plan), Frames::new(), Script { left: &path.choices });
    let mut play = Play::new(plan, &whole, &mut frames, &mut script, Situation::unstarted());
    let (mut steps, mut has_come): (Vec<RunStep>, _) = (Vec::new(), false);
    let entered = loop {
        play.notes = Some(Vec::new());
        step(&mut play);
        add_notes(&mut steps, &mut play);
        let entered = std::mem::take(&mut play.passage.entered);
        match follow_order(rule, has_come, &entered) {
            Ok(now) => has_come = now,
            Err(place) => break Some(entered[place]),
        }
        if play.now.is_at_rest() && (play.passage.steps >= path.steps || is_finished(&play)) {
            is_bad_end(&play.now.outline()).then_some(())?;
            break None;
        }
    };
    let completes = |state: StateId| match rule.written.claim {
        Claim::NeverTogether => rule.lists.iter().any(|list| list.contains(&state)),
        Claim::NeverBefore | Claim::NeverAfter => Some(state) == entered,
        Claim::CanReach => false,
    };
    let (mut latest, mut culprit) = (None, None);
    for note in steps.iter().concat_map(|step| &step.notes) {
        match *note {
            Note::Fired(member, _) | Note::Returned(member, _) | Note::Kept(member) if slice.includes[member.id.0] => {
                latest = Some(member)
            }
            Note::Entered(state) if completes(state) => culprit = latest,
            _ => {}
        }
    }
    let culprit = if rule.written.claim == Claim::CanReach { latest } else { culprit };
    let (matters, follows) = (slice.includes.clone(), slice.follows.clone());
    Some(Run { steps, length: play.passage.steps, entered, culprit, matters, follows })
}

/// Adds what `play` has noted to the last step, or begins a new one.
fn add_notes<'a>(steps: &mut Vec<RunStep<'a>>, play: &mut Play<'a, '_>) {
    let notes = play.notes.take().unwrap_or_default();
    let is_bare_tick = matches!(steps.last().map(|step| &step.notes[..]), Some([Note::Began(Answer::Tick)]));
    let begins = match notes.first() {
        Some(Note::Began(Answer::Event(_))) => false,
        Some(Note::Began(Answer::Timer(_) | Answer::Expiry(_))) => !is_bare_tick,
        first => matches!(first, Some(Note::Began(_))),
    };
    steps.extend(begins.then(RunStep::default));
    let Some(step) = steps.last_mut() else { return };
    step.notes.extend(notes);
    let frames = play.now.marks.iter().rev().filter_map(Mark::frame);
    step.saved = frames.map(|frame| play.frames.marks(frame)[0].state).gather();
    (step.active, step.kept) = (play.now.active(), play.now.kept.iter().map(|kept| kept.event).gather());
}
