//! A chart in the syntax of `fsm!`: one line of declarations, then one line for each row.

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
        let options = [
            self.stack.map(|stack| format!("stack = {stack}, ")),
            self.history.map(|history| format!("history = {history}, ")),
            self.force.then(|| "force, ".to_owned()),
            self.clock.then(|| "clock, ".to_owned()),
        ];
        let options: String = options.into_iter().flatten().collect();
        let events = joined(self.payloads.iter().enumerate(), ", ", |(event, &has)| {
            format!("E{event}{}", if has { "(u32)" } else { "" })
        });
        let tags =
            joined(self.tags.iter().enumerate(), "", |(tag, members)| format!(" tag T{tag} = {};", names(members)));
        let asyncness = if is_async { "async " } else { "" };
        let mut text = format!("#[fsm({options}{extra})] #[derive(Debug)] pub {asyncness}machine(w: &World); ");
        text += &format!("states {} events {events};{tags}\n", self.children_text(ROOT));
        for row in &self.rows {
            text += &format!("{};\n", self.row_text(row, is_async));
        }
        for state in (1..self.states.len()).filter(|_| self.is_audited) {
            text += &format!("S{state} + enter do w.entered({state}); S{state} + exit do w.left({state});\n");
        }
        text
    }

    /// The row on a line of [`text`](Self::text), counting lines from 1.
    pub fn row_on_line(&self, line: usize) -> Option<usize> {
        line.checked_sub(2).filter(|&row| row < self.rows.len())
    }

    fn children_text(&self, parent: usize) -> String {
        let children = joined(&self.states[parent].children, ", ", |&id| {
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
            let children =
                if state.children.is_empty() { String::new() } else { format!(" {}", self.children_text(id)) };
            format!("{keyword}S{id}{}{children}", datum.unwrap_or_default())
        });
        format!("{{ {children} }}")
    }

    fn row_text(&self, row: &Row, is_async: bool) -> String {
        let mut text = match &row.source {
            Source::Any => "*".to_owned(),
            Source::List(states) => names(states),
            Source::Tag(tag) => format!("T{tag}"),
        };
        if !row.except.is_empty() {
            text += &format!(" except {}", names(&row.except));
        }
        text += &format!(" + {}", trigger_text(&row.trigger));
        if let Some(guard) = &row.guard {
            text += &format!(" if w.guard({}, {})", guard.id, sights_text(guard, "peek"));
        }
        if let Some(scrutinee) = &row.scrutinee {
            let arms = joined(row.arms.iter().enumerate(), ", ", |(index, (jump, effect))| {
                let pattern = if index + 1 == row.arms.len() { "_".to_owned() } else { index.to_string() };
                format!("{pattern} => {}{}", jump_text(jump), self.effect_text(effect, is_async))
            });
            let choice = format!("w.choose({}, {}, {})", scrutinee.id, row.arms.len(), sights_text(scrutinee, "touch"));
            text += &format!(" => match {} {{ {arms} }}", awaited(choice, is_async));
        } else if !matches!(row.trigger, Trigger::Hooks(_)) {
            text += &format!(" => {}", jump_text(&row.arms[0].0));
        }
        text + &self.effect_text(&row.effect, is_async)
    }

    fn effect_text(&self, effect: &Effect, is_async: bool) -> String {
        let action =
            effect.action.as_ref().map(|action| format!("w.act({}, {})", action.id, sights_text(action, "touch")));
        let action = action.map(|action| format!(" do {}", awaited(action, is_async)));
        let raises = joined(&effect.raises, "", |&(event, n)| {
            if self.payloads[event] { format!(" raise E{event}({n})") } else { format!(" raise E{event}") }
        });
        action.unwrap_or_default() + &raises
    }
}

fn awaited(code: String, is_async: bool) -> String {
    if is_async { format!("w.cancellable(|| {code}).await") } else { code }
}

fn trigger_text(trigger: &Trigger) -> String {
    match trigger {
        Trigger::Events(events, pattern) => joined(events, " | ", |event| match pattern {
            Pattern::Bare => format!("E{event}"),
            Pattern::Binding => format!("E{event}(n)"),
            Pattern::Below(limit) => format!("E{event}(..{limit})"),
        }),
        Trigger::Timer(Timer { repeats, in_ticks, is_expression, length }) => {
            let time = match (in_ticks, is_expression) {
                (false, false) => format!("{length}ms"),
                (false, true) => format!("w.millis({length})"),
                (true, false) => format!("{length} ticks"),
                (true, true) => format!("w.count({length}) ticks"),
            };
            format!("{}({time})", if *repeats { "every" } else { "after" })
        }
        Trigger::Tick => "tick".to_owned(),
        Trigger::Done => "done".to_owned(),
        Trigger::Hooks(hooks) => joined(hooks, " | ", |hook| format!("{hook:?}").to_lowercase()),
    }
}

fn sights_text(code: &Code, method: &str) -> String {
    let sights = joined(&code.sights, ", ", |sight| match sight {
        Sight::State => "&self.state()".to_owned(),
        Sight::Active => "&State::ALL.into_iter().filter(|&leaf| self.is_in(leaf)).collect::<Vec<_>>()".to_owned(),
        Sight::Elapsed => "&self.elapsed()".to_owned(),
        Sight::Ticks => "&self.ticks()".to_owned(),
        Sight::Previous => "&self.previous()".to_owned(),
        Sight::Payload => "&n".to_owned(),
        Sight::Datum(name) => format!("&{name}.{method}()"),
        Sight::Alive => "&w.alive()".to_owned(),
    });
    format!("&[{sights}]")
}

fn jump_text(jump: &Jump) -> String {
    match jump {
        Jump::Stay => "stay".to_owned(),
        Jump::Pop => "pop".to_owned(),
        Jump::Go(destination) => destination_text(destination),
        Jump::Push(destination) => format!("push {}", destination_text(destination)),
    }
}

fn destination_text(destination: &Destination) -> String {
    let recall =
        destination.recall.map_or("", |recall| if recall == Recall::Deep { "deep history " } else { "history " });
    let argument = match &destination.argument {
        None => String::new(),
        Some(Argument::Fresh) => "(w.token())".to_owned(),
        Some(Argument::Moved(name)) => format!("({name})"),
    };
    let inner = if destination.inner.is_empty() {
        String::new()
    } else {
        format!(" {{ {} }}", joined(&destination.inner, ", ", destination_text))
    };
    format!("{recall}S{}{argument}{inner}", destination.state)
}
