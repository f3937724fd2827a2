//! The Rust in a chart's rows.

use super::joined;
use crate::chart::*;

pub(super) const ACTIVE: &str = "&leaves_where(&|leaf| self.is_in(leaf))";

impl Chart {
    pub(super) fn guard_text(&self, Guard { code, binds }: &Guard) -> String {
        let (id, sights) = (code.id, self.sights_text(code, "peek"));
        if *binds {
            format!("let Some(found) = w.find({id}, {sights}) && *found != 0")
        } else {
            format!("w.guard({id}, {sights})")
        }
    }

    pub(super) fn attempt_text(&self, Attempt { code, gives }: &Attempt, is_async: bool) -> String {
        let win = format!("w.win({}, {})", code.id, self.sights_text(code, "touch"));
        let (pattern, call) = match gives {
            Gain::Bool => ("", format!("{win}.is_some()")),
            Gain::Unit => ("", format!("{{ {win}; }}")),
            Gain::Number => ("let Some(won) = ", win),
            Gain::Token => ("let Some(won) = ", format!("{win}.map(|_| w.token())")),
        };
        format!("{pattern}{}", acting(code, call, is_async))
    }

    pub(super) fn scrutinee_text(&self, code: &Code, arms: usize, is_async: bool) -> String {
        acting(code, format!("w.choose({}, {arms}, {})", code.id, self.sights_text(code, "touch")), is_async)
    }

    pub(super) fn action_text(&self, code: &Code, is_async: bool) -> String {
        acting(code, format!("w.act({}, {})", code.id, self.sights_text(code, "touch")), is_async)
    }

    pub(super) fn error_text(&self, code: &Code) -> String {
        format!("w.refusal({}, {})", code.id, self.sights_text(code, "peek"))
    }

    fn sights_text(&self, code: &Code, method: &str) -> String {
        let sights = joined(&code.sights, ", ", |sight| match sight {
            Sight::State => "&self.state()".to_owned(),
            Sight::Active => ACTIVE.to_owned(),
            Sight::Elapsed => "&self.elapsed()".to_owned(),
            Sight::Ticks => "&self.ticks()".to_owned(),
            Sight::Previous => "&self.previous()".to_owned(),
            Sight::Payload if self.has_parcels => "&(&n, &parcel)".to_owned(),
            Sight::Payload => "&n".to_owned(),
            Sight::Dt => "&dt".to_owned(),
            Sight::Found => "&found".to_owned(),
            Sight::Won => "&won".to_owned(),
            Sight::Transition => "&described(t)".to_owned(),
            Sight::Datum(name) => format!("&{name}.{method}()"),
            Sight::Alive => "&w.alive()".to_owned(),
        });
        format!("&[{sights}]")
    }

    /// The functions that the rows call, which must stand beside the table.
    pub fn helpers_text(&self) -> String {
        let sees = |sight| self.rows.iter().flat_map(Row::codes).any(|code| code.sights.contains(&sight));
        let mut text = String::new();
        if sees(Sight::Active) {
            text += "fn leaves_where(fits: &dyn Fn(State) -> bool) -> Vec<State> {
                let mut leaves = Vec::new();
                for leaf in State::ALL { if fits(leaf) { leaves.push(leaf) } }
                leaves
            }\n";
        }
        if sees(Sight::Transition) {
            let kind = |state: usize| if self.states[state].children.is_empty() { "State" } else { "Group" };
            let states = (1..self.states.len()).map(|state| format!("{}::S{state}", kind(state)));
            let all: Vec<String> = states.chain((0..self.tags.len()).map(|tag| format!("Group::T{tag}"))).collect();
            let [leaves, enters] = ["leaves", "enters"].map(|query| joined(&all, ", ", |x| format!("t.{query}({x})")));
            text += &format!(
                "fn described(t: fsm_core::Transition<Machine>) -> String {{
                    let (left, entered) = (state_names(&mut t.left()), state_names(&mut t.entered()));
                    let (leaves, enters) = (places(&[{leaves}]), places(&[{enters}]));
                    let row = t.row().map(|row| row.index());
                    format!(\"{{:?}}\", (t.from(), t.to(), left, entered, leaves, enters, t.trigger(), row))
                }}\n"
            );
        }
        text
    }
}

/// `call` as code that may await and fail.
fn acting(code: &Code, call: String, is_async: bool) -> String {
    let call = if code.failure.is_some() { format!("w.risk({}, {call})", code.id) } else { call };
    let call = if is_async { format!("w.cancellable(|| {call}).await") } else { call };
    match code.failure {
        None => call,
        Some(Failure::QuestionMark) => format!("{call}?"),
        Some(Failure::Return) => format!("(match {call} {{ Ok(it) => it, Err(slip) => return Err(slip.into()) }})"),
    }
}
