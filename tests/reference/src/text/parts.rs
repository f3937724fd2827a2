//! A chart as a host and its parts, with random `cfg`s that change nothing.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use super::code::ACTIVE;
use super::{joined, names};
use crate::chart::*;
use crate::cuts::Cut;

const ON: [&str; 4] = ["test", "all()", "not(target_os = \"none\")", "any(test, false)"];
const OFF: [&str; 4] = ["not(test)", "any()", "target_os = \"none\"", "all(test, false)"];

/// What `cut` calls the states and data of its parts that are used with `as`.
pub fn prefixed_names(chart: &Chart, cut: &Cut) -> BTreeMap<String, String> {
    let mut renamed = BTreeMap::new();
    for part in &cut.parts {
        let inner = prefixed_names(chart, part);
        for state in (1..chart.states.len()).filter(|&state| part.is_prefixed && part.has(chart, state)) {
            let datum =
                chart.states[state].datum.iter().map(|datum| (datum.name.clone(), format!("s{}_", part.parent)));
            for (name, prefix) in datum.chain([(format!("S{state}"), format!("S{}", part.parent))]) {
                renamed.insert(name.clone(), prefix + inner.get(&name).unwrap_or(&name));
            }
        }
        inner.into_iter().for_each(|(name, new)| _ = renamed.entry(name).or_insert(new));
    }
    renamed
}

/// `text` with each whole word as `replace` gives it.
fn reworded<'t>(text: &'t str, replace: impl Fn(&'t str) -> &'t str) -> String {
    let is_gap = |it: char| !it.is_alphanumeric() && it != '_';
    let pieces = text.split_inclusive(is_gap).map(|piece| piece.split_at(piece.trim_end_matches(is_gap).len()));
    pieces.flat_map(|(word, gap)| [replace(word), gap]).collect()
}

/// `text` with the `names` that a table has for the chart's.
pub fn renamed(text: &str, names: &BTreeMap<String, String>) -> String {
    reworded(text, |word| names.get(word).map_or(word, String::as_str))
}

/// `text` with the chart's names, where a machine has shown `S1S4` or `s1_d0`.
pub fn without_prefixes(text: &str) -> String {
    let is_numbered =
        |word: &str, letter: char| word.strip_prefix(letter).is_some_and(|it| it.starts_with(char::is_numeric));
    reworded(text, |word| match (is_numbered(word, 'S'), is_numbered(word, 's')) {
        (true, _) => &word[word.rfind('S').unwrap()..],
        (_, true) => word.rsplit('_').next().unwrap(),
        _ => word,
    })
}

struct Writer<'a> {
    chart: &'a Chart,
    is_async: bool,
    rng: Rng,
    has_conditions: bool,
    /// What the host calls the states of the parts that are used with `as`.
    in_host: BTreeMap<String, String>,
    parts: Vec<String>,
}

impl Chart {
    /// The macro calls for `host` and its parts. `extra` goes into the host's `#[fsm(…)]`, and `allowed` into each.
    pub fn text_in_parts(&self, host: &Cut, extra: &str, allowed: &str, is_async: bool, seed: u64) -> String {
        let (mut rng, in_host) = (Rng::with_seed(seed), prefixed_names(self, host));
        let has_conditions = rng.bool();
        let mut writer = Writer { chart: self, is_async, rng, has_conditions, in_host, parts: Vec::new() };
        let (first_line, body) = (self.first_line(&format!("{extra}{allowed}"), is_async), writer.body(host, allowed));
        let audit = renamed(&self.audit_text(), &writer.in_host);
        format!("{}fsm_core::fsm! {{\n{first_line}\n{body}{audit}}}\n", writer.parts.concat())
    }
}

impl Writer<'_> {
    /// Now and then, an attribute that keeps what follows.
    fn on(&mut self) -> String {
        match self.rng.u8(..if self.has_conditions { 8 } else { 1 }) {
            1 => format!("#[cfg({})] ", self.rng.choice(ON).unwrap()),
            2 => format!("#[cfg_attr({}, cfg(false))] ", self.rng.choice(OFF).unwrap()),
            _ => String::new(),
        }
    }

    fn off(&mut self, text: &str) -> String {
        let attribute = match self.rng.bool() {
            true => format!("#[cfg({})]", self.rng.choice(OFF).unwrap()),
            false => format!("#[cfg_attr({}, cfg({}))]", self.rng.choice(ON).unwrap(), self.rng.choice(OFF).unwrap()),
        };
        if self.has_conditions { format!("{attribute} {text}") } else { String::new() }
    }

    fn sometimes<'t>(&mut self, text: &'t str) -> &'t str {
        if self.has_conditions && self.rng.u8(..4) == 0 { text } else { "" }
    }

    fn states(&mut self, cut: &Cut, states: &[usize]) -> String {
        let own = states.iter().filter(|&&state| !cut.parts.iter().any(|part| part.has(self.chart, state)));
        let mut list = String::new();
        for &state in own {
            let extra = self.off("Spare(nothing: Missing) { final Deeper },");
            let children = self.states(cut, &self.chart.states[state].children);
            let children = if children.is_empty() { children } else { format!(" {{ {children} }}") };
            list += &format!("{}{}{}{children}, ", self.sometimes(&extra), self.on(), self.chart.state_text(state));
        }
        list
    }

    /// All but the first line.
    fn body(&mut self, cut: &Cut, allowed: &str) -> String {
        let (chart, is_host) = (self.chart, self.parts.is_empty());
        let states = self.off("Gone,") + &self.states(cut, &cut.roots);
        let mut text = if states.is_empty() { states } else { format!("states {{ {states} }}\n") };
        // Each part declares all events, so a table can leave out the last ones and keep their order.
        let count = if cut.parts.is_empty() { chart.payloads.len() } else { self.rng.usize(..=chart.payloads.len()) };
        let events = (0..count).map(|event| format!("{}{}, ", self.on(), chart.event_text(event, "u32", "Parcel")));
        let events = events.collect::<String>() + &self.off("Cheat(Missing),");
        text += &if events.is_empty() { events } else { format!("events {events};\n") };
        for (tag, members) in chart.tags.iter().enumerate().filter(|_| is_host) {
            text += &format!("{}tag T{tag} = {}{};\n", self.on(), self.sometimes("Gone | "), names(members));
        }
        let mut next = cut.rows.start;
        for part in &cut.parts {
            text.extend((next..part.rows.start).map(|row| self.row(cut, row, is_host)));
            text += &self.part(cut, part, allowed, is_host);
            next = part.rows.end;
        }
        text.extend((next..cut.rows.end).map(|row| self.row(cut, row, is_host)));
        renamed(&text, &prefixed_names(chart, cut)).replace("State::in_host_", "State::")
    }

    fn row(&mut self, cut: &Cut, index: usize, is_host: bool) -> String {
        let (chart, mut row, mut text) = (self.chart, self.chart.rows[index].clone(), String::new());
        if !is_host && cut.is_wildcard(chart, &row) {
            row.source = Source::Any;
        }
        let mut written = chart.row_text(&row, self.is_async);
        if let (Source::Tag(tag), false) = (&row.source, is_host) {
            text += &format!("tag Row{index} = {};\n", names(&chart.tags[*tag]));
            written = written.replacen(&format!("T{tag}"), &format!("Row{index}"), 1);
        }
        if !is_host {
            let leaves = chart.leaves().into_iter().filter(|&leaf| cut.has(chart, leaf)).map(|leaf| format!("S{leaf}"));
            let own = joined(leaves, ", ", |leaf| {
                format!("(State::in_host_{}, self.is_in(OwnState::{leaf}))", self.in_host.get(&leaf).unwrap_or(&leaf))
            });
            written = written.replace(ACTIVE, &format!("&confirmed(active, &[{own}])"));
        }
        if matches!(row.trigger, Trigger::Events(..)) {
            written = written.replacen(" + ", &format!(" + {}", self.sometimes("Cheat(_) | ")), 1);
        }
        written = written.replacen(" except ", &format!(" except {}", self.sometimes("Gone | ")), 1);
        let first = if row.source == Source::Any { "" } else { self.sometimes("Gone | ") };
        let (off, dropped) =
            (self.off("* + Cheat | E0 => Nowhere do missing();\n"), "Gone + E0 => Gone;\n* + Cheat => Gone;\n");
        format!("{text}{}{}{}{first}{written};\n", self.sometimes(&off), self.sometimes(dropped), self.on())
    }

    /// Writes `part`, and gives its `use` in `user`.
    fn part(&mut self, user: &Cut, part: &Cut, allowed: &str, is_in_host: bool) -> String {
        let (chart, number) = (self.chart, self.parts.len());
        self.parts.push(String::new());
        let codes = || chart.rows[part.rows.clone()].iter().flat_map(Row::codes);
        let sights: Vec<&Sight> = codes().flat_map(|code| &code.sights).collect();
        let (mut parameters, mut arguments) = ("w: &'w World".to_owned(), "w".to_owned());
        if sights.contains(&&Sight::Active) {
            parameters += ", active: &[State]";
            arguments += &format!(", {}", if is_in_host { ACTIVE } else { "active" });
        }
        for datum in BTreeSet::from_iter(chart.data_around(part.parent)) {
            parameters += &format!(", {datum}: &mut Token");
            arguments += &format!(", {datum}");
        }
        let refuses = chart.rows[part.rows.clone()].iter().any(|row| matches!(row.arms[0].0, Jump::Reject(Some(_))));
        let error = if refuses || codes().any(|code| code.failure.is_some()) { "error Fault;\n" } else { "" };
        let asyncness = if self.is_async { "async " } else { "" };
        let body = self.body(part, allowed).replace("OwnState", &format!("P{number}State"));
        self.parts[number] = format!(
            "fsm_core::fsm! {{\n#[fsm({allowed})] pub {asyncness}part P{number}<'w>({parameters});\n{error}{body}}}\n"
        );
        let placement = match (part.parent == user.parent, part.is_prefixed) {
            (true, _) => String::new(),
            (_, true) => format!(" as S{}", part.parent),
            (_, false) => format!(" in S{}", part.parent),
        };
        let off = self.off("use nowhere::Missing(1);\n");
        format!("{}{}use P{number}({arguments}){placement};\n", self.sometimes(&off), self.on())
    }
}
