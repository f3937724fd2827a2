//! A run as text: a line for each step, with its trigger, the states after it, and what else it takes.

use crate::analyse::Plan;
use crate::lean::Lean;
use crate::lower::{Member, Reading, refutable_patterns};
use crate::model::{EventId, StateId, Trigger};
use crate::prove::{Answer, Note, Run, RunStep};

/// A longer run is shown without its middle.
const STEPS_SHOWN: usize = 60;
/// Past this many leaves, only those that the rule depends on are shown.
const LEAVES_SHOWN: usize = 6;
const REMARKS_SHOWN: usize = 8;
const CODE_SHOWN: usize = 48;

pub struct Story {
    pub lines: Vec<String>,
    /// Whether the run depends on what the user's code says.
    pub reads_code: bool,
    /// Whether it depends on how long timers or deadlines take.
    pub orders_timers: bool,
    /// Whether it depends on a `return` that a macro may hide.
    pub suspects_macro: bool,
}

pub fn tell(plan: &Plan, run: &Run) -> Story {
    let cells: Vec<[String; 3]> =
        run.steps.iter().map(|step| [trigger(plan, step), states(plan, run, step), remarks(plan, run, step)]).gather();
    let [first, second] = [0, 1].map(|column| cells.iter().map(|line| line[column].chars().count()).max().unwrap_or(0));
    let digits = cells.len().to_string().len();
    let lines = cells.iter().enumerate().map(|(index, [trigger, states, remarks])| {
        format!("{:digits$}. {trigger:first$} => {states:second$}  {remarks}", index + 1).trim_end().to_owned()
    });
    let mut lines: Vec<String> = lines.gather();
    if lines.len() > STEPS_SHOWN + 1 {
        let hidden = STEPS_SHOWN / 2..lines.len() - STEPS_SHOWN / 2;
        lines.splice(hidden.clone(), [format!("… {} more steps", hidden.len())]);
    }
    let notes = || run.steps.iter().concat_map(|step| &step.notes);
    let reads_code = notes().any(|note| match *note {
        Note::Asked(member, _) => run.matters[member.id.0],
        Note::Fired(member, _) => run.matters[member.id.0] && member.moves.len() > 1,
        _ => false,
    });
    let timers_in = |step: &RunStep| step.active.iter().map(|state| plan.slots.timers_of[state.0].len()).sum::<usize>();
    let is_a_race = |pair: &[RunStep]| {
        pair[1].notes.iter().any(|note| match note {
            Note::Began(Answer::Timer(_)) => timers_in(&pair[0]) > 1,
            note => matches!(note, Note::Expired(_)),
        })
    };
    let suspects_macro = notes().any(|note| match *note {
        Note::Failed(_, code) | Note::Returned(_, code) => code.exits.by_unknown_macro,
        Note::Asked(member, Answer::Error) => member.row.attempt.iter().any(|code| code.exits.by_unknown_macro),
        _ => false,
    });
    Story { lines, reads_code, orders_timers: run.steps.windows(2).any(is_a_race), suspects_macro }
}

fn trigger(plan: &Plan, step: &RunStep) -> String {
    let began =
        step.notes.iter().rev().find_map(|note| if let Note::Began(cause) = *note { Some(cause) } else { None });
    let has_failed = step.notes.iter().any(|note| matches!(note, Note::Failed(..) | Note::Asked(_, Answer::Error)));
    match began {
        Some(Answer::Event(event)) => plan.model.event(event).name.clone(),
        Some(Answer::Timer(timer)) => shortened(&plan.schedule.timers[timer].timer.text),
        Some(Answer::Tick | Answer::Expiry(_)) => "tick".to_owned(),
        Some(Answer::Handle) => "any event".to_owned(),
        Some(Answer::ClearDeferred) => "clear_deferred".to_owned(),
        // After an error, `new` gives no machine.
        _ if has_failed => "restart".to_owned(),
        _ => "new".to_owned(),
    }
}

fn states(plan: &Plan, run: &Run, step: &RunStep) -> String {
    let tree = plan.tree;
    let names = |states: &[StateId]| states.iter().map(|&state| &*tree[state].name).gather::<Vec<_>>().join(", ");
    let mut leaves: Vec<StateId> = step.active.iter().copied().filter(|&state| tree[state].is_leaf()).gather();
    let count = leaves.len();
    let matters =
        |leaf: &StateId| tree.lineage(*leaf).all(|it| !tree.is_region(it) || run.follows[it.0] || it == *leaf);
    if count > LEAVES_SHOWN && leaves.iter().any(matters) {
        leaves.retain(matters);
    }
    let mut text = names(&leaves) + if leaves.len() < count { ", …" } else { "" };
    if !step.saved.is_empty() {
        text += &format!(" (saved: {})", names(&step.saved));
    }
    if !step.kept.is_empty() {
        let kept = step.kept.iter().map(|&event| &*plan.model.event(event).name);
        text += &format!(" (kept: {})", kept.gather::<Vec<_>>().join(", "));
    }
    text
}

fn remarks(plan: &Plan, run: &Run, step: &RunStep) -> String {
    let (name, mut remarks) = (|event: EventId| &plan.model.event(event).name, Vec::new());
    // What the rows are being tried for, and how to say that if it is not the step's own trigger.
    let (mut event, mut cause) = (None, None);
    let is_timed = step.notes.iter().any(|note| matches!(note, Note::Began(Answer::Timer(_))));
    for &note in &step.notes {
        let said = match note {
            Note::Began(began) => {
                (event, cause) = (if let Answer::Event(event) = began { Some(event) } else { None }, None);
                continue;
            }
            Note::Raised(id) | Note::Offered(id) => {
                let kind = if matches!(note, Note::Raised(_)) { "raised" } else { "kept" };
                (event, cause) = (Some(id), Some(format!("then the {kind} {}", name(id))));
                continue;
            }
            Note::Asked(member, _) | Note::Fired(member, _) | Note::Failed(member, _) | Note::Returned(member, _)
                if !run.matters[member.id.0] =>
            {
                continue;
            }
            Note::Asked(member, answer) => Some(answer_of(member, event, answer)),
            Note::Fired(member, arm) => {
                match member.row.trigger {
                    Trigger::Done => cause = Some(format!("then {} is done", plan.tree[member.source].name)),
                    Trigger::Tick(_) => cause = is_timed.then(|| "then tick".to_owned()),
                    _ => {}
                }
                member.row.target.arms().get(arm).map(|arm| format!("by the arm `{}`", shortened(&arm.pattern.text)))
            }
            Note::Failed(_, code) => Some(format!("`{}` gives an error", shortened(&code.text))),
            Note::Returned(_, code) => Some(format!("`{}` returns early", shortened(&code.text))),
            Note::NoRoom(event) => Some(format!("no room to keep {}", name(event))),
            Note::Expired(event) => Some(format!("the kept {} expires", name(event))),
            Note::Entered(_) | Note::Kept(..) | Note::Detail(_) => continue,
        };
        let is_of_done =
            matches!(note, Note::Asked(it, _) if matches!(it.row.trigger, Trigger::Done | Trigger::Tick(_)));
        remarks.extend(cause.take().filter(|_| !is_of_done).into_iter().chain(said));
    }
    if remarks.len() > REMARKS_SHOWN + 1 {
        remarks.splice(REMARKS_SHOWN / 2..remarks.len() - REMARKS_SHOWN / 2, ["…".to_owned()]);
    }
    remarks.join("; ")
}

fn answer_of(member: &Member, event: Option<EventId>, answer: Answer) -> String {
    let row = member.row;
    let can_misfit =
        event.is_some_and(|it| row.events().contains(&it) && refutable_patterns(row, it, Reading::NamesBind).is_some());
    let tests = [
        can_misfit.then(|| shortened(&row.written.trigger)),
        row.guard.as_ref().map(|guard| format!("if {}", shortened(&guard.text))),
        row.attempt.as_ref().map(|attempt| format!("try {}", shortened(&attempt.text))),
    ];
    let tests = tests.into_iter().flatten().gather::<Vec<_>>();
    match answer {
        Answer::Error => format!("`{}` gives an error", tests[tests.len() - 1]),
        Answer::Yes => format!("`{}` passes", tests.join(" ")),
        _ => format!("`{}` does not pass", tests.join(" ")),
    }
}

fn shortened(code: &str) -> String {
    let line = code.split_whitespace().gather::<Vec<_>>().join(" ");
    line.char_indices().nth(CODE_SHOWN).map_or(line.clone(), |(end, _)| format!("{}…", &line[..end]))
}
