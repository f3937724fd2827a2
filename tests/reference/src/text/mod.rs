//! A chart in the syntax of `fsm!`: one line of declarations, then one line for each row.

mod code;
mod parts;
mod taped;

pub use parts::{prefixed_names, renamed, without_prefixes};

use crate::chart::*;

fn joined<T>(items: impl IntoIterator<Item = T>, separator: &str, text: impl Fn(T) -> String) -> String {
    items.into_iter().map(text).collect::<Vec<_>>().join(separator)
}

fn names(states: &[usize]) -> String {
    joined(states, " | ", |state| format!("S{state}"))
}

impl Chart {
    /// `extra` goes into `#[fsm(…)]`.
    pub fn text(&self, extra: &str, is_async: bool) -> String {
        let events = joined(0..self.payloads.len(), ", ", |event| self.event_text(event, "u32", "Parcel"));
        let tags =
            joined(self.tags.iter().enumerate(), "", |(tag, members)| format!(" tag T{tag} = {};", names(members)));
        let mut text = self.first_line(extra, is_async);
        text += &format!("states {} events {events};{tags}\n", self.children_text(ROOT));
        for row in &self.rows {
            text += &format!("{};\n", self.row_text(row, is_async));
        }
        text + &self.audit_text()
    }

    fn audit_text(&self) -> String {
        let states = (1..self.states.len()).filter(|_| self.is_audited);
        joined(states, "", |it| format!("S{it} + enter do w.entered({it}); S{it} + exit do w.left({it});\n"))
    }

    /// With the `error` line, and no line break.
    fn first_line(&self, extra: &str, is_async: bool) -> String {
        let options = [
            self.stack.map(|stack| format!("stack = {stack}, ")),
            self.history.map(|history| format!("history = {history}, ")),
            self.defer.map(|room| format!("defer = {room}, ")),
            self.force.then(|| "force, ".to_owned()),
            self.clock.then(|| "clock, ".to_owned()),
        ];
        let options: String = options.into_iter().flatten().collect();
        let (asyncness, error) =
            (if is_async { "async " } else { "" }, if self.has_error { "error Fault; " } else { "" });
        format!("#[fsm({options}{extra})] #[derive(Debug)] pub {asyncness}machine(w: &World); {error}")
    }

    /// The row on a line of [`text`](Self::text), counting lines from 1.
    pub fn row_on_line(&self, line: usize) -> Option<usize> {
        line.checked_sub(2).filter(|&row| row < self.rows.len())
    }

    fn children_text(&self, parent: usize) -> String {
        let children = joined(&self.states[parent].children, ", ", |&id| match self.states[id].children.is_empty() {
            true => self.state_text(id),
            false => format!("{} {}", self.state_text(id), self.children_text(id)),
        });
        format!("{{ {children} }}")
    }

    /// Without its children.
    fn state_text(&self, id: usize) -> String {
        let state = &self.states[id];
        let keyword = if state.is_final {
            "final "
        } else if state.is_parallel {
            "parallel "
        } else {
            ""
        };
        let datum = state
            .datum
            .as_ref()
            .map(|datum| format!("({}: Token{})", datum.name, if datum.has_default { " = w.token()" } else { "" }));
        format!("{keyword}S{id}{}", datum.unwrap_or_default())
    }

    fn row_text(&self, row: &Row, is_async: bool) -> String {
        self.gated_row_text(row, None, is_async)
    }

    /// `gate` comes before the row's own guard.
    fn gated_row_text(&self, row: &Row, gate: Option<String>, is_async: bool) -> String {
        let mut text = match &row.source {
            Source::Any => "*".to_owned(),
            Source::List(states) => names(states),
            Source::Tag(tag) => format!("T{tag}"),
        };
        if !row.except.is_empty() {
            text += &format!(" except {}", names(&row.except));
        }
        text += &format!(" + {}", self.trigger_text(row));
        let guards = Vec::from_iter(gate.into_iter().chain(row.guard.as_ref().map(|guard| self.guard_text(guard))));
        if !guards.is_empty() {
            text += &format!(" if {}", guards.join(" && "));
        }
        if let Some(attempt) = &row.attempt {
            text += &format!(" try {}", self.attempt_text(attempt, is_async));
        }
        if let Some(scrutinee) = &row.scrutinee {
            let arms = joined(row.arms.iter().enumerate(), ", ", |(index, (jump, effect))| {
                let pattern = if index + 1 == row.arms.len() { "_".to_owned() } else { index.to_string() };
                format!("{pattern} => {}{}", self.jump_text(jump), self.effect_text(effect, is_async))
            });
            text += &format!(" => match {} {{ {arms} }}", self.scrutinee_text(scrutinee, row.arms.len(), is_async));
        } else if !matches!(row.trigger, Trigger::Hooks(_)) {
            text += &format!(" => {}", self.jump_text(&row.arms[0].0));
        }
        text + &self.effect_text(&row.effect, is_async)
    }

    fn effect_text(&self, effect: &Effect, is_async: bool) -> String {
        let action = effect.action.as_ref().map(|action| format!(" do {}", self.action_text(action, is_async)));
        let raises = joined(&effect.raises, "", |&(event, n)| {
            format!(" raise {}", self.event_text(event, &n.to_string(), "w.parcel()"))
        });
        action.unwrap_or_default() + &raises
    }

    /// `event` with as much of the payload as it has, be that types, patterns or values.
    pub fn event_text(&self, event: usize, number: &str, parcel: &str) -> String {
        match (self.payloads[event], self.has_parcels) {
            (false, _) => format!("E{event}"),
            (true, false) => format!("E{event}({number})"),
            (true, true) => format!("E{event}({number}, {parcel})"),
        }
    }

    /// What a transition calls the trigger of a row that is not on an event.
    pub(crate) fn trigger_name(&self, row: &Row) -> String {
        self.trigger_text(row).trim_end_matches("(dt)").to_owned()
    }

    fn trigger_text(&self, row: &Row) -> String {
        let dt = if row.codes().any(|code| code.sights.contains(&Sight::Dt)) { "(dt)" } else { "" };
        match &row.trigger {
            Trigger::Events(events, pattern) => joined(events, " | ", |&event| match pattern {
                Pattern::Bare => format!("E{event}"),
                Pattern::Binding => self.event_text(event, "n", "parcel"),
                Pattern::Below(limit) => self.event_text(event, &format!("..{limit}"), "_"),
            }),
            Trigger::AnyEvent => "*".to_owned(),
            Trigger::Timer(Timer { repeats, in_ticks, is_expression, length }) => {
                let time = match (in_ticks, is_expression) {
                    (false, false) => format!("{length}ms"),
                    (false, true) => format!("w.millis({length})"),
                    (true, false) => format!("{length} ticks"),
                    (true, true) => format!("w.count({length}) ticks"),
                };
                format!("{}({time})", if *repeats { "every" } else { "after" })
            }
            Trigger::Tick => format!("tick{dt}"),
            Trigger::Done => "done".to_owned(),
            Trigger::Hooks(hooks) if *hooks == [Hook::Transition] => "transition(t)".to_owned(),
            Trigger::Hooks(hooks) => joined(hooks, " | ", |hook| format!("{hook:?}{dt}").to_lowercase()),
        }
    }

    fn jump_text(&self, jump: &Jump) -> String {
        match jump {
            Jump::Stay => "stay".to_owned(),
            Jump::Pop => "pop".to_owned(),
            Jump::Go(destination) => destination_text(destination),
            Jump::Push(destination) => format!("push {}", destination_text(destination)),
            Jump::Reject(None) => "reject".to_owned(),
            Jump::Reject(Some(error)) => format!("reject({})", self.error_text(error)),
            Jump::Defer(None) => "defer".to_owned(),
            Jump::Defer(Some(Deadline { in_ticks, is_expression, length })) => match (in_ticks, is_expression) {
                (false, false) => format!("defer for {length}ms"),
                (false, true) => format!("defer for std::time::Duration::from_millis(w.deadline({length}).into())"),
                (true, false) => format!("defer for {length} ticks"),
                (true, true) => format!("defer for w.deadline({length}) ticks"),
            },
        }
    }
}

fn destination_text(destination: &Destination) -> String {
    let recall =
        destination.recall.map_or("", |recall| if recall == Recall::Deep { "deep history " } else { "history " });
    let argument = match &destination.argument {
        None => String::new(),
        Some(Argument::Fresh) => "(w.token())".to_owned(),
        Some(Argument::Moved(name)) => format!("({name})"),
        Some(Argument::Found) => "(w.token_for(found))".to_owned(),
        Some(Argument::Won) => "(won)".to_owned(),
    };
    let inner = if destination.inner.is_empty() {
        String::new()
    } else {
        format!(" {{ {} }}", joined(&destination.inner, ", ", destination_text))
    };
    format!("{recall}S{}{argument}{inner}", destination.state)
}
