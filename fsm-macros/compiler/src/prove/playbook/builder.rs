//! Plays every call in every situation, those after the fewest calls first.

use std::collections::VecDeque;

use super::book::{Button, Excess, Line, Playbook, Point, Prompt, View, Way};
use super::reader::Reader;
use super::wording;
use crate::analyse::Plan;
use crate::lean::Lean;
use crate::limits::{PLAYED_WAYS, PLAYED_WORK};
use crate::ordered::Map;
use crate::prove::calls::{calls, moments, step};
use crate::prove::choices::{Answer, Choice, Odometer};
use crate::prove::play::{Detail, Note, Play};
use crate::prove::situation::{Frames, Mark, Situation, active_in};
use crate::prove::slice::Slice;

/// A situation at rest, or one in the middle of a call at which runs may meet again.
struct Stop {
    point: usize,
    now: Situation,
    /// The call that is under way.
    call: Option<Answer>,
    /// The calls that lead here.
    depth: usize,
}

/// One play from a stop, up to the end of the call or of the first step that asks anything.
struct Stretch<'a> {
    notes: Vec<Note<'a>>,
    choices: Vec<Choice>,
    /// The situation before its last step.
    asked_in: Situation,
    call: Answer,
    to: usize,
}

/// Each item once, numbered in the order in which they came.
struct Numbered<T> {
    list: Vec<T>,
    numbers: Map<T, usize>,
}

impl<T: Clone + Ord> Numbered<T> {
    fn new() -> Self {
        Self { list: Vec::new(), numbers: Map::new() }
    }

    fn number(&mut self, item: T) -> usize {
        *self.numbers.get_or_insert_with(item.clone(), || {
            self.list.push(item);
            self.list.len() - 1
        })
    }
}

struct Builder<'a, 's> {
    plan: &'a Plan<'a>,
    slice: &'s Slice<'a>,
    frames: Frames,
    points: Vec<Point>,
    stops: Map<(Vec<u8>, Option<Answer>), usize>,
    pending: VecDeque<Stop>,
    views: Numbered<View>,
    prompts: Numbered<Prompt>,
    buttons: Numbered<Button>,
    lines: Numbered<Line>,
    passages: Numbered<Vec<usize>>,
    ways: usize,
    work: usize,
}

pub fn playbook<'a>(plan: &'a Plan<'a>) -> Playbook {
    let mut builder = Builder {
        plan,
        slice: &Slice::detailed(plan),
        frames: Frames::new(),
        points: Vec::new(),
        stops: Map::new(),
        pending: VecDeque::new(),
        views: Numbered::new(),
        prompts: Numbered::new(),
        buttons: Numbered::new(),
        lines: Numbered::new(),
        passages: Numbered::new(),
        ways: 0,
        work: 0,
    };
    builder.stop_at(Situation::unstarted(), Some(Answer::Start), 0);
    let mut excess = None;
    while let Some(stop) = builder.pending.pop_front().filter(|_| excess.is_none()) {
        builder.points[stop.point].ways = builder.ways_from(&stop);
        if builder.points[stop.point].ways.is_none() {
            let calls = stop.depth.saturating_sub(usize::from(stop.call.is_some()));
            excess = Some(Excess { calls, ways: PLAYED_WAYS, causes: causes(plan) });
        }
    }
    let Builder { points, views, prompts, buttons, lines, passages, .. } = builder;
    let (views, prompts, buttons) = (views.list, prompts.list, buttons.list);
    Playbook { points, views, prompts, buttons, lines: lines.list, passages: passages.list, excess }
}

fn causes(plan: &Plan) -> Vec<&'static str> {
    let all = [
        (plan.tree.has_regions, "its regions"),
        (!plan.stacks.is_empty(), "what its stacks can hold"),
        (!plan.kept.is_empty(), "the events that it can keep"),
        (!plan.slots.remembering.is_empty(), "its history"),
    ];
    all.into_iter().filter_map(|(applies, cause)| applies.then_some(cause)).gather()
}

impl<'a> Builder<'a, '_> {
    fn point(&mut self, marks: &[Mark], now: &Situation) -> usize {
        let saved = marks.iter().rev().filter_map(Mark::frame).concat_map(|frame| active_in(self.frames.marks(frame)));
        let view = View {
            active: active_in(marks).iter().skip(1).map(|state| state.0 - 1).gather(),
            saved: saved.map(|state| state.0 - 1).gather(),
            kept: now.kept.iter().map(|kept| self.plan.model.event(kept.event).name.clone()).gather(),
        };
        self.points.push(Point { view: self.views.number(view), ..Point::default() });
        self.points.len() - 1
    }

    fn stop_at(&mut self, now: Situation, call: Option<Answer>, depth: usize) -> usize {
        let key = (now.key(), call);
        if let Some(&point) = self.stops.get(&key) {
            return point;
        }
        let stop = Stop { point: self.point(&now.marks, &now), now, call, depth };
        self.stops.insert(key, stop.point);
        // A call is played to its end before the next begins.
        if call.is_some() {
            self.pending.push_front(stop)
        } else {
            self.pending.push_back(stop)
        }
        self.points.len() - 1
    }

    /// `None` past the limit.
    fn ways_from(&mut self, stop: &Stop) -> Option<Vec<Way>> {
        if let Some(call) = stop.call {
            let stretches = self.stretches(&stop.now, call, stop.depth)?;
            return Some(vec![self.way(None, &stretches, 0)]);
        }
        let mut ways = Vec::new();
        for call in self.calls_in(&stop.now) {
            let stretches = self.stretches(&stop.now, call, stop.depth + 1)?;
            ways.push(self.way(Some(wording::call(self.plan, &stop.now, call)), &stretches, 0));
        }
        Some(ways)
    }

    fn calls_in(&mut self, now: &Situation) -> Vec<Answer> {
        let (odometer, mut all) = (&mut Odometer::default(), Vec::new());
        let play = Play::new(self.plan, self.slice, &mut self.frames, odometer, now.clone());
        for call in calls(&play) {
            match call {
                Answer::Handle => all.extend(self.plan.model.event_ids().map(Answer::Event)),
                Answer::Tick => all.extend(moments(&play).into_iter().skip(1).chain([call])),
                _ => all.push(call),
            }
        }
        all
    }

    /// One for each series of answers. Those that start alike stand together.
    fn stretches(&mut self, from: &Situation, call: Answer, depth: usize) -> Option<Vec<Stretch<'a>>> {
        let (mut odometer, mut stretches) = (Odometer::default(), Vec::new());
        loop {
            (self.ways + 2 * stretches.len() < PLAYED_WAYS && self.work < PLAYED_WORK).then_some(())?;
            let mut reader = Reader { call, odometer: &mut odometer };
            let mut play = Play::new(self.plan, self.slice, &mut self.frames, &mut reader, from.clone());
            play.notes = Some(Vec::new());
            let asked_in = loop {
                let before = play.now.clone();
                step(&mut play);
                if play.has_branched || play.now.is_at_rest() {
                    break before;
                }
            };
            let Play { now, notes, work, .. } = play;
            let (notes, left) = (notes.unwrap_or_default(), (!now.is_at_rest()).then_some(reader.call));
            self.work += work + 16 * notes.len();
            let (to, (choices, has_more)) = (self.stop_at(now, left, depth), odometer.turn());
            stretches.push(Stretch { notes, choices, asked_in, call, to });
            if !has_more {
                return Some(stretches);
            }
        }
    }

    /// The way that `stretches` share once they have given `answered` answers, up to the next question.
    fn way(&mut self, button: Option<Button>, stretches: &[Stretch<'a>], answered: usize) -> Way {
        let Stretch { notes, choices, asked_in, call, to } = &stretches[0];
        let mut askings = (0..notes.len()).filter(|&at| matches!(notes[at], Note::Detail(Detail::Asking(_))));
        let start = answered.checked_sub(1).and_then(|last| askings.nth(last)).unwrap_or(0);
        let end = askings.next().unwrap_or(notes.len());
        let lines = notes[start..end].iter().filter_map(|&note| wording::line(self.plan, *call, note));
        let lines = lines.map(|line| self.lines.number(line)).gather();
        let (button, passage) = (button.map(|it| self.buttons.number(it)), self.passages.number(lines));
        self.ways += 1;
        let Some(&Note::Detail(Detail::Asking(marks))) = notes.get(end) else {
            return Way { button, passage, to: *to };
        };

        let marks = self.frames.marks(marks).to_vec();
        let point = self.point(&marks, asked_in);
        let prompt = wording::prompt(self.plan, asked_in, &notes[..end], choices[answered].question);
        let mut ways = Vec::new();
        for alike in stretches.chunk_by(|a, b| a.choices[answered].answer == b.choices[answered].answer) {
            ways.push(self.way(Some(wording::answer(self.plan, alike[0].choices[answered])), alike, answered + 1));
        }
        (self.points[point].prompt, self.points[point].ways) = (Some(self.prompts.number(prompt)), Some(ways));
        Way { button, passage, to: point }
    }
}
