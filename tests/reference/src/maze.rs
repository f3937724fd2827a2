//! A plain search over the interpreter: every move from every situation, with every answer of the user's code.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::time::Duration;

use crate::chart::Chart;
use crate::interpreter::{Call, Interpreter, Move, Phase};
use crate::rules::Rule;
use crate::tape::Tape;
use crate::world::World;

/// Past this many moves, a chart is given up.
const MOST_MOVES: usize = 30_000;

pub struct Maze<'a> {
    chart: &'a Chart,
    /// The first is the machine before it has started.
    rooms: Vec<Room>,
}

struct Room {
    phase: Phase,
    active: Vec<usize>,
    doors: Vec<Door>,
}

struct Door {
    to: usize,
    chosen: Move,
    answers: Vec<(usize, usize)>,
    steps: usize,
    has_failed: bool,
    trace: Vec<String>,
    entered: Vec<usize>,
}

/// A run, for a compiled machine to repeat.
pub struct Replay {
    pub tape: Tape,
    /// Each with the world's log and the active states after it.
    pub calls: Vec<(Call, Vec<String>, Vec<usize>)>,
    /// How many states were entered before the run began.
    pub earlier_arrivals: usize,
    /// Whether its last call ends where no run leads to the states of a `can reach`.
    pub ends_stuck: bool,
}

impl<'a> Maze<'a> {
    /// `chart` is [`taped`](Chart::taped). `None` if it is too large.
    pub fn of(chart: &'a Chart) -> Option<Self> {
        let world = World::default();
        let mut rooms = vec![Room { phase: Phase::Unstarted, active: Vec::new(), doors: Vec::new() }];
        let mut pending = VecDeque::from([(0, Interpreter::unstarted(chart, &world))]);
        let (mut known, mut allowance) = (HashMap::new(), MOST_MOVES);
        while let Some((room, machine)) = pending.pop_front() {
            for chosen in machine.moves(rooms[room].phase) {
                let mut next_answers = Some(Vec::new());
                while let Some(answers) = next_answers {
                    allowance = allowance.checked_sub(1)?;
                    let (mut next, mut tape) = (machine.fork(), Tape::default());
                    tape.answers = answers;
                    world.tape.replace(Some(tape));
                    let (has_failed, (phase, steps)) = (next.make(chosen), chosen.follows(rooms[room].phase));
                    let (answers, trace) = (world.tape.take()?.answers, std::mem::take(&mut next.trace));
                    let (entered, _) = (world.arrivals.take(), world.take_log());
                    let to = *known.entry(format!("{phase:?} {}", next.situation())).or_insert_with(|| {
                        rooms.push(Room { phase, active: next.active_states(), doors: Vec::new() });
                        pending.push_back((rooms.len() - 1, next));
                        rooms.len() - 1
                    });
                    next_answers = following(answers.clone());
                    rooms[room].doors.push(Door { to, chosen, answers, steps, has_failed, trace, entered });
                }
            }
        }
        Some(Self { chart, rooms })
    }

    /// The states that some run enters.
    pub fn reached(&self) -> Vec<usize> {
        let doors = self.rooms.iter().flat_map(|room| &room.doors);
        Vec::from_iter(BTreeSet::from_iter(doors.flat_map(|door| door.entered.iter().copied())))
    }

    /// The active states before and after each call.
    pub fn calls(&self) -> BTreeSet<[&[usize]; 2]> {
        let (mut calls, mut seen_from) = (BTreeSet::new(), vec![None; self.rooms.len()]);
        for (start, before) in self.rooms.iter().enumerate().filter(|(_, room)| room.phase == Phase::Rest) {
            let mut pending = vec![before];
            while let Some(room) = pending.pop() {
                for door in room.doors.iter().filter(|door| seen_from[door.to].replace(start) != Some(start)) {
                    match &self.rooms[door.to] {
                        after if after.phase == Phase::Rest => _ = calls.insert([&before.active[..], &after.active]),
                        midway => pending.push(midway),
                    }
                }
            }
        }
        calls
    }

    /// By room: whether a call that ends there breaks `rule`.
    fn bad_ends(&self, rule: &Rule) -> Vec<bool> {
        let mut is_bad = Vec::from_iter(self.rooms.iter().map(|room| rule.is_broken_by_ending_in(&room.active)));
        if let Rule::Reach(goals) = rule {
            let has_goal = |states: &[usize]| states.iter().any(|state| goals.contains(state));
            is_bad = self.rooms.iter().map(|room| !has_goal(&room.active)).collect();
            let mut has_changed = true;
            while std::mem::take(&mut has_changed) {
                for (index, room) in self.rooms.iter().enumerate().rev() {
                    if is_bad[index] && room.doors.iter().any(|door| !is_bad[door.to] || has_goal(&door.entered)) {
                        (is_bad[index], has_changed) = (false, true);
                    }
                }
            }
        }
        self.rooms.iter().zip(is_bad).map(|(room, is_bad)| is_bad && room.phase == Phase::Rest).collect()
    }

    /// The steps of the shortest run that breaks `rule`.
    pub fn shortest_breach(&self, rule: &Rule) -> Option<usize> {
        let (bad_ends, mut seen) = (self.bad_ends(rule), BTreeSet::new());
        // `None` stands for a run that has entered what it must not.
        let mut pending = BTreeSet::from([(0, Some((0, false)))]);
        while let Some((steps, place)) = pending.pop_first() {
            let Some((room, has_come)) = place.filter(|&(room, _)| !bad_ends[room]) else { return Some(steps) };
            for door in self.rooms[room].doors.iter().filter(|_| !seen.contains(&place)) {
                let mut has_come = has_come;
                let is_broken = door.entered.iter().any(|&state| rule.is_broken_by_entering(state, &mut has_come));
                pending.insert((steps + door.steps, (!is_broken).then_some((door.to, has_come))));
            }
            seen.insert(place);
        }
        None
    }

    /// A run that does what the prover's `trace` says. For a rule about order, it may go on after the trace's end.
    pub fn replay(&self, rule: &Rule, trace: &[String]) -> Option<Replay> {
        let (bad_ends, is_order) = (self.bad_ends(rule), matches!(rule, Rule::Before(..) | Rule::After(..)));
        let (mut pending, mut seen) = (VecDeque::from([(0, trace, Vec::new())]), BTreeSet::new());
        while let Some((room, rest, path)) = pending.pop_front() {
            if rest.is_empty() && (is_order || bad_ends[room]) {
                return Some(self.recorded(path, room, &bad_ends));
            }
            for door in &self.rooms[room].doors {
                let Some(rest) = door.leaves_of(rest, is_order) else { continue };
                if seen.insert((door.to, rest.len())) {
                    pending.push_back((door.to, rest, [&path[..], &[door]].concat()));
                }
            }
        }
        None
    }

    fn recorded<'d>(&'d self, mut path: Vec<&'d Door>, mut room: usize, bad_ends: &[bool]) -> Replay {
        while self.rooms[room].phase != Phase::Rest {
            let doors = &self.rooms[room].doors;
            path.extend(doors.iter().find(|door| matches!(door.chosen, Move::Round | Move::EndTick)));
            room = path[path.len() - 1].to;
        }
        let world = World::default();
        world.tape.replace(Some(Tape::default()));
        let (mut machine, mut calls) = (Interpreter::unstarted(self.chart, &world), Vec::new());
        let (mut dt, mut earlier_arrivals) = (Duration::ZERO, 0);
        // After an error `new` gives no machine, so such a run starts with `restart`.
        if path[0].has_failed {
            machine.make(Move::Start);
            calls.push((Call::New, world.take_log(), machine.active_states()));
            earlier_arrivals = world.arrivals.borrow().len();
            machine.make(Move::Leave);
        }
        for door in path {
            world.tape.borrow_mut().as_mut().unwrap().answers.extend(&door.answers);
            machine.make(door.chosen);
            dt += Duration::from_millis(matches!(door.chosen, Move::Timer(_) | Move::Deadline(_)).into());
            let call = match door.chosen {
                Move::Start if door.has_failed => Call::Restart,
                Move::Start => Call::New,
                Move::Handle(event) => Call::Handle(event),
                Move::ClearDeferred => Call::ClearDeferred,
                Move::EndTick => Call::Tick(std::mem::take(&mut dt)),
                _ => continue,
            };
            calls.push((call, world.take_log(), machine.active_states()));
        }
        Replay { tape: world.tape.take().unwrap().rewound(), calls, earlier_arrivals, ends_stuck: bad_ends[room] }
    }
}

impl Door {
    /// What is left of `trace` after this move, if the two agree. If it `may_stop`, the trace can end within the move.
    fn leaves_of<'t>(&self, mut trace: &'t [String], may_stop: bool) -> Option<&'t [String]> {
        // The prover names the caller's event after the round before it.
        let event = if let Move::Handle(event) = self.chosen { Some(format!("event E{event}")) } else { None };
        let skip_event = |trace: &mut &'t [String]| {
            trace.split_off(..usize::from(event.is_some() && trace.first() == event.as_ref()))
        };
        for line in &self.trace {
            skip_event(&mut trace);
            match trace.split_off_first() {
                None => return may_stop.then_some(trace),
                Some(next) => (next == line).then_some(())?,
            }
        }
        skip_event(&mut trace);
        Some(trace)
    }
}

/// The next series of answers, of which the later ones are left to be added.
fn following(mut answers: Vec<(usize, usize)>) -> Option<Vec<(usize, usize)>> {
    loop {
        let (answer, options) = answers.pop()?;
        if answer + 1 < options {
            answers.push((answer + 1, options));
            return Some(answers);
        }
    }
}
