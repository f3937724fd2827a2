//! Guards, actions and hooks, and what they see.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::time::Duration;

use super::search::Match;
use super::{Id, Interpreter, Message, Name, Signal, names};
use crate::chart::*;
use crate::values::Token;

/// The data that a row has given to its target, by state.
pub type Given = BTreeMap<usize, Token>;

/// What a row's trigger, guard and attempt have bound.
#[derive(Clone, Copy, Default)]
pub struct Bindings {
    pub message: Option<Message>,
    pub dt: Duration,
    pub found: u32,
    pub won: u32,
}

/// Where code runs.
#[derive(Clone, Copy)]
pub struct Scene<'s> {
    pub source: Id,
    /// The states that `self` shows as active.
    pub active: &'s [usize],
    pub bindings: Bindings,
    /// What an `update` hook's clock is ahead by.
    pub ahead: Duration,
    /// What a `transition` hook is told.
    pub transition: &'s str,
}

impl<'s> Scene<'s> {
    pub fn new(source: Id, active: &'s [usize]) -> Self {
        Self { source, active, bindings: Bindings::default(), ahead: Duration::ZERO, transition: "" }
    }

    pub fn of(row: &Match, active: &'s [usize]) -> Self {
        Self { bindings: row.bindings, ..Self::new(row.source, active) }
    }
}

/// A piece of code has ended in an error, which the interpreter has noted.
pub struct Failed;

impl Interpreter<'_> {
    pub(super) fn owner(&self, source: Id, name: &str) -> Id {
        self.lineage(source)
            .into_iter()
            .find(|&visit| self.declared(visit).datum.as_ref().is_some_and(|datum| datum.name == name))
            .unwrap()
    }

    /// Calls `then` with what `code` sees. If `changes`, data is touched on the way.
    fn look<T>(
        &mut self,
        code: &Code,
        scene: Scene,
        changes: bool,
        given: &mut Given,
        then: impl FnOnce(&[&dyn Debug]) -> T,
    ) -> T {
        let chart = self.chart;
        let first_leaf = self.leaves_in(scene.source)[0];
        let clock = if scene.source == 0 { self.visit_of(first_leaf).unwrap() } else { scene.source };
        let mut sights: Vec<Box<dyn Debug>> = Vec::new();
        for sight in &code.sights {
            sights.push(match sight {
                Sight::State => Box::new(Name(first_leaf)),
                Sight::Active => Box::new(names(chart.leaves().into_iter().filter(|leaf| scene.active.contains(leaf)))),
                Sight::Elapsed => Box::new(self.visits[clock].elapsed + scene.ahead),
                Sight::Ticks => Box::new(self.visits[clock].ticks),
                Sight::Previous => Box::new(self.recent.last().copied().map(Name)),
                Sight::Payload => match scene.bindings.message.unwrap() {
                    Message { payload, parcel: Some(parcel), .. } => Box::new((payload, parcel)),
                    Message { payload, .. } => Box::new(payload),
                },
                Sight::Dt => Box::new(scene.bindings.dt),
                Sight::Found => Box::new(scene.bindings.found),
                Sight::Won => Box::new(scene.bindings.won),
                Sight::Transition => Box::new(scene.transition.to_owned()),
                Sight::Alive => Box::new(self.world.alive()),
                Sight::Datum(name) => {
                    let token = match given
                        .iter_mut()
                        .find(|(state, _)| chart.states[**state].datum.as_ref().unwrap().name == *name)
                    {
                        Some((_, token)) => token,
                        None => {
                            let owner = self.owner(scene.source, name);
                            self.visits[owner].token.as_mut().unwrap()
                        }
                    };
                    Box::new(if changes { token.touch() } else { token.peek() })
                }
            });
        }
        then(&sights.iter().map(|sight| &**sight).collect::<Vec<_>>())
    }

    /// Lets `code` fail, if it can. `kind` is for the tally.
    fn risk<T>(&mut self, code: &Code, value: T, kind: &'static str) -> Result<T, Failed> {
        if code.failure.is_none() {
            return Ok(value);
        }
        self.world.risk(code.id, value).map_err(|slip| {
            self.count(kind);
            self.errors.push(slip.into());
            Failed
        })
    }

    pub(super) fn guard_holds(&mut self, candidate: &mut Match, scene: Scene) -> bool {
        let Some(Guard { code, binds }) = &self.chart.rows[candidate.row].guard else { return true };
        let world = self.world;
        self.count("guard");
        if !binds {
            return self.look(code, scene, false, &mut Given::new(), |sights| world.guard(code.id, sights));
        }
        let found = self.look(code, scene, false, &mut Given::new(), |sights| world.find(code.id, sights));
        candidate.bindings.found = found.copied().unwrap_or(0);
        self.count_if(candidate.bindings.found != 0, "if let: holds");
        candidate.bindings.found != 0
    }

    pub(super) fn attempt_passes(&mut self, candidate: &mut Match, scene: Scene) -> Result<bool, Failed> {
        let (row, world) = (&self.chart.rows[candidate.row], self.world);
        let Some(Attempt { code, gives }) = &row.attempt else { return Ok(true) };
        let (kind, failure) = match row.trigger {
            Trigger::Events(..) | Trigger::AnyEvent => ("try: on an event", "error: in an event's attempt"),
            Trigger::Timer(_) => ("try: on a timer", "error: in a timer's attempt"),
            Trigger::Tick => ("try: on tick", "error: in a tick's attempt"),
            Trigger::Done => ("try: on done", "error: in a done's attempt"),
            Trigger::Hooks(_) => ("try: on a hook", "error: in a hook's attempt"),
        };
        self.count("try");
        self.count(kind);
        let scene = Scene { bindings: candidate.bindings, ..scene };
        let won = self.look(code, scene, true, &mut Given::new(), |sights| world.win(code.id, sights));
        let token = won.filter(|_| *gives == Gain::Token).map(|_| world.token());
        (candidate.bindings.won, candidate.token) = (won.unwrap_or(0), self.risk(code, token, failure)?);
        self.count_if(won.is_some() && matches!(gives, Gain::Number | Gain::Token), "try let: passes");
        Ok(won.is_some() || *gives == Gain::Unit)
    }

    pub(super) fn choose_arm(&mut self, row: &Row, scene: Scene) -> Result<usize, Failed> {
        let (Some(code), world) = (&row.scrutinee, self.world) else { return Ok(0) };
        let arm =
            self.look(code, scene, true, &mut Given::new(), |sights| world.choose(code.id, row.arms.len(), sights));
        self.risk(code, arm, "error: in a scrutinee")
    }

    /// Evaluates the error of a `reject(error)`.
    pub(super) fn refuse(&mut self, rejecting: &[Match]) {
        let (world, active, chart) = (self.world, self.active_states(), self.chart);
        let mut jumps = rejecting.iter().map(|it| (it, &chart.rows[it.row].arms[0].0));
        if let Some((rejecting, Jump::Reject(Some(code)))) =
            jumps.find(|(_, jump)| matches!(jump, Jump::Reject(Some(_))))
        {
            let scene = Scene::of(rejecting, &active);
            let error = self.look(code, scene, false, &mut Given::new(), |sights| world.refusal(code.id, sights));
            self.count("error: from reject");
            self.errors.push(error);
        }
    }

    /// `failure` is what an error counts as in the tally.
    pub(super) fn perform(&mut self, effect: &Effect, scene: Scene, given: &mut Given, failure: &'static str) {
        let world = self.world;
        if let Some(action) = &effect.action {
            self.look(action, scene, true, given, |sights| world.act(action.id, sights));
            if self.risk(action, (), failure).is_err() {
                return;
            }
        }
        for &(event, payload) in &effect.raises {
            let message = self.message(event, payload);
            self.queue.push_back(Signal::Event(message));
        }
    }

    /// Runs the hooks of the scene's source alone, top to bottom.
    pub(super) fn run_hooks(&mut self, hook: Hook, scene: Scene) {
        let (chart, state) = (self.chart, self.visits[scene.source].state);
        let failure = match hook {
            Hook::Enter => "error: in enter",
            Hook::Exit => "error: in exit",
            Hook::Suspend => "error: in suspend",
            Hook::Resume => "error: in resume",
            Hook::Update => "error: in update",
            Hook::Transition => "error: in transition",
        };
        for (index, row) in chart.rows.iter().enumerate() {
            let applies = matches!(&row.trigger, Trigger::Hooks(hooks) if hooks.contains(&hook))
                && chart.members(row).contains(&state);
            let candidate = &mut Match::new(index, scene.source, scene.bindings);
            if applies
                && !row.except.iter().any(|excepted| scene.active.contains(excepted))
                && self.guard_holds(candidate, scene)
                && self.attempt_passes(candidate, scene).unwrap_or(false)
            {
                self.used.push(index);
                self.count_if(hook == Hook::Transition, "transition: runs");
                self.perform(&row.effect, Scene { bindings: candidate.bindings, ..scene }, &mut Given::new(), failure);
            }
        }
        match hook {
            _ if !chart.is_audited || state == ROOT => {}
            Hook::Enter => self.world.entered(state),
            Hook::Exit => self.world.left(state),
            _ => {}
        }
    }
}
