//! What the page says of each call, question and note.

use super::book::{Button, ButtonKind, Line, LineKind, Prompt};
use crate::analyse::Plan;
use crate::lower::{Act, Member, MemberId, Reading, refutable_patterns};
use crate::model::{EventId, PLAIN};
use crate::prove::choices::{Answer, Choice, Question};
use crate::prove::play::{Detail, Note};
use crate::prove::situation::Situation;
use crate::syntax::Hook;

fn kept_name(plan: &Plan, now: &Situation, place: usize) -> String {
    let (event, kept) = (now.kept[place].event, &now.kept);
    let name = &plan.model.event(event).name;
    if kept.iter().filter(|it| it.event == event).count() == 1 {
        return name.clone();
    }
    format!("{name} no. {}", kept[..=place].iter().filter(|it| it.event == event).count())
}

pub fn call(plan: &Plan, now: &Situation, call: Answer) -> Button {
    let (kind, text) = match call {
        Answer::Event(event) => (ButtonKind::Event, plan.model.event(event).name.clone()),
        Answer::Timer(index) => {
            let timer = &plan.schedule.timers[index];
            let siblings = plan.slots.timers_of[timer.state.0].iter().map(|&it| &plan.schedule.timers[it].timer.text);
            let has_twin = siblings.filter(|text| **text == timer.timer.text).count() > 1;
            let part = timer.members.first().filter(|_| has_twin).map(|it| it.row.origin.label()).unwrap_or_default();
            (ButtonKind::Time, format!("{} + {part}{}", plan.tree[timer.state].name, timer.timer.text))
        }
        Answer::Expiry(place) => (ButtonKind::Time, format!("deadline of {}", kept_name(plan, now, place))),
        Answer::ClearDeferred => (ButtonKind::Method, "clear_deferred".to_owned()),
        _ => (ButtonKind::Time, "tick".to_owned()),
    };
    Button { kind, text }
}

/// `now` is the situation before the step that asks, and `earlier` what has been noted since.
pub fn prompt(plan: &Plan, now: &Situation, earlier: &[Note], question: Question) -> Prompt {
    let about = |member: &Member, question: &str, code: String| Prompt {
        question: question.to_owned(),
        code,
        row: Some(member.row.index),
    };
    let member = |id: MemberId| &plan.lowered.members[id.0];
    let last_act = earlier.iter().rev().find_map(|note| match note {
        Note::Detail(Detail::Acting(_, act)) => act.code(),
        _ => None,
    });
    let last_act = last_act.map(|code| code.text.clone()).unwrap_or_default();
    match question {
        Question::Matches(id) => {
            let (question, code) = conditions(member(id), earlier);
            about(member(id), question, code)
        }
        // The scrutinee comes first.
        Question::Arm(id) => about(member(id), "Which arm fits?", member(id).row.target.code()[0].text.clone()),
        Question::Fails(id) | Question::Returns(id) => about(member(id), "How does this end?", last_act),
        Question::Expires(place) => Prompt {
            question: "Does its deadline fall in this tick?".to_owned(),
            code: kept_name(plan, now, place),
            row: None,
        },
        Question::Call | Question::Event | Question::Moment | Question::IsOpen | Question::Unknown => {
            unreachable!("the reader's call answers the first three, and only a rough slice asks the others")
        }
    }
}

fn conditions(member: &Member, earlier: &[Note]) -> (&'static str, String) {
    let row = member.row;
    let event = earlier.iter().rev().find_map(|note| match *note {
        Note::Began(Answer::Event(event)) | Note::Raised(event) | Note::Offered(event) => Some(event),
        _ => None,
    });
    let can_misfit =
        event.is_some_and(|it| row.events().contains(&it) && refutable_patterns(row, it, Reading::NamesBind).is_some());
    match (can_misfit, &row.guard, &row.attempt) {
        (false, Some(guard), None) => ("Does this guard hold?", guard.text.clone()),
        (false, None, Some(attempt)) => ("Does this attempt pass?", attempt.text.clone()),
        (true, None, None) => ("Does the event fit this pattern?", row.written.trigger.clone()),
        _ => {
            let mut code = if can_misfit { row.written.trigger.clone() } else { String::new() };
            for (keyword, clause) in [("if", &row.guard), ("try", &row.attempt)] {
                code.extend(clause.as_ref().map(|clause| format!(" {keyword} {}", clause.text)));
            }
            ("Does all of this hold?", code.trim_start().to_owned())
        }
    }
}

pub fn answer(plan: &Plan, Choice { question, answer }: Choice) -> Button {
    let text = match (question, answer) {
        (Question::Arm(id), Answer::Number(number)) => {
            let arms = plan.lowered.members[id.0].row.target.arms();
            let text = |number: usize| {
                let guard = arms[number].guard.as_ref().map(|guard| format!(" if {}", guard.text));
                arms[number].pattern.text.clone() + &guard.unwrap_or_default()
            };
            let twins = (0..number).filter(|&earlier| text(earlier) == text(number)).count();
            if twins == 0 { text(number) } else { format!("{} no. {}", text(number), twins + 1) }
        }
        (_, Answer::Error) => "It gives an error".to_owned(),
        (_, Answer::Return) => "It returns early".to_owned(),
        (Question::Fails(_) | Question::Returns(_), _) => "It succeeds".to_owned(),
        (_, Answer::Yes) => "Yes".to_owned(),
        _ => "No".to_owned(),
    };
    Button { kind: ButtonKind::Answer, text }
}

/// `call` is the one that it belongs to.
pub fn line(plan: &Plan, call: Answer, note: Note) -> Option<Line> {
    let line = |kind, words: &str, code: String| Line { kind, words: words.to_owned(), code, row: None };
    let of_row =
        |member: &Member, kind, words: &str, code| Line { row: Some(member.row.index), ..line(kind, words, code) };
    let of_event = |kind, words: &str, event: EventId| line(kind, words, plan.model.event(event).name.clone());
    // `new` gives no machine after an error, and `restart` does.
    let error =
        if call == Answer::Start { "`new` fails, so this goes on as `restart` would. Error in" } else { "error in" };
    Some(match note {
        Note::Began(_) | Note::Entered(_) | Note::Detail(Detail::Asking(_) | Detail::Visiting(Hook::Update, _)) => {
            None?
        }
        Note::Asked(member, Answer::Error) => {
            of_row(member, LineKind::Error, error, member.row.attempt.as_ref()?.text.clone())
        }
        Note::Asked(..) | Note::Detail(Detail::Acting(_, Act::Fail(_))) => None?,
        Note::Failed(member, code) => of_row(member, LineKind::Error, error, code.text.clone()),
        Note::Returned(member, code) => of_row(member, LineKind::Error, "early return from", code.text.clone()),
        Note::Raised(event) => of_event(LineKind::Event, "handle the raised", event),
        Note::Offered(event) => of_event(LineKind::Event, "offer the kept", event),
        Note::NoRoom(event) => of_event(LineKind::Refusal, "no room to keep", event),
        Note::Expired(event) => of_event(LineKind::Refusal, "drop the expired", event),
        Note::Detail(Detail::Untaken(event)) => of_event(LineKind::Refusal, "no row fires for", event),
        Note::Detail(Detail::Dropped(event)) => of_event(LineKind::Refusal, "no row takes or keeps it, so drop", event),
        Note::Detail(Detail::Replacing(event)) => of_event(LineKind::Event, "drop the older kept", event),
        Note::Detail(Detail::HeldUp(event)) => of_event(LineKind::Event, "keep it behind the older", event),
        Note::Fired(member, arm) => {
            let row = member.row;
            let target = row.target.arms().get(arm).map_or(row.written.target.clone(), |arm| PLAIN.jump(&arm.jump));
            let arrow = if target.is_empty() { "" } else { " => " };
            of_row(member, LineKind::Row, "fire", format!("{}{arrow}{target}", row.head()))
        }
        Note::Kept(member) => of_row(member, LineKind::Row, "keep it, by", member.row.text()),
        Note::Detail(Detail::Rejecting(member)) => {
            of_row(member, LineKind::Refusal, "reject it, by", member.row.text())
        }
        Note::Detail(Detail::Visiting(hook, state)) => {
            line(LineKind::State, hook.name(), plan.tree[state].name.clone())
        }
        Note::Detail(Detail::Acting(member, Act::Run(action))) => {
            let hook = format!("{}: run", member.row.head());
            of_row(member, LineKind::Action, if member.row.is_hook() { &hook } else { "run" }, action.text.clone())
        }
        Note::Detail(Detail::Acting(member, Act::Raise(raise))) => {
            of_row(member, LineKind::Event, "raise", PLAIN.raised(raise))
        }
        Note::Detail(Detail::Acting(member, Act::Give { state, index, value })) => {
            let state = &plan.tree[state];
            of_row(
                member,
                LineKind::Value,
                "set",
                format!("{}.{} = {}", state.name, state.data[index].name, value.text),
            )
        }
    })
}
