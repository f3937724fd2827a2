use core::fmt::{self, Display, Formatter, Write};

use super::{escaped, indent};
use crate::newer_std::written_by;
use crate::table::{RowInfo, StateInfo, Table};

fn text(text: impl Display) -> impl Display {
    escaped(text, |character, f| match character {
        // A table takes a backslash before `|` away even if that is itself escaped.
        '\\' => f.write_str("&#92;"),
        '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '&' | '#' | '~' | '$' | ':' | '@' => write!(f, "\\{character}"),
        '\n' => f.write_str("<br>"),
        _ => f.write_char(character),
    })
}

pub fn write(table: &'static Table, f: &mut Formatter<'_>) -> fmt::Result {
    writeln!(f, "## {}\n", text(table.name()))?;
    table.top_level().try_for_each(|state| write_state(state, 0, f))?;
    writeln!(f, "\n| Source | Trigger | Guard | Target | Action | Note |\n| --- | --- | --- | --- | --- | --- |")?;
    for row in table.rows() {
        let [source, trigger, target] = [row.source(), row.trigger(), row.target().unwrap_or("")].map(text);
        let guard = text(conditions(row));
        writeln!(f, "| {source} | {trigger} | {guard} | {target} | {} | {} |", text(effect(row)), text(row.doc()))?;
    }
    if table.tags().len() > 0 {
        writeln!(f, "\n| Tag | Members |\n| --- | --- |")?;
    }
    for tag in table.tags() {
        write!(f, "| {} |", text(tag.name()))?;
        for (index, member) in tag.members().enumerate() {
            write!(f, "{} {}", if index > 0 { "," } else { "" }, text(member.name()))?;
        }
        writeln!(f, " |")?;
    }
    if table.rules().len() > 0 {
        writeln!(f, "\n| Rule | Note |\n| --- | --- |")?;
    }
    table.rules().try_for_each(|rule| writeln!(f, "| {} | {} |", text(rule), text(rule.doc())))
}

fn write_state(state: StateInfo, depth: usize, f: &mut Formatter<'_>) -> fmt::Result {
    write!(f, "{}- {}", indent(depth), text(state.name()))?;
    let is_initial = state.is_initial() && !state.is_region();
    let marks = [(is_initial, "initial"), (state.is_parallel(), "parallel"), (state.is_final(), "final")];
    marks.iter().filter(|(holds, _)| *holds).try_for_each(|(_, mark)| write!(f, " ({mark})"))?;
    if !state.doc().is_empty() {
        write!(f, ": {}", text(state.doc()))?;
    }
    writeln!(f)?;
    state.children().try_for_each(|child| write_state(child, depth + 1, f))
}

fn conditions(row: RowInfo) -> impl Display {
    written_by(move |f| {
        f.write_str(row.guard().unwrap_or(""))?;
        let gap = if row.guard().is_some() { " " } else { "" };
        row.attempt().map_or(Ok(()), |attempt| write!(f, "{gap}try {attempt}"))
    })
}

fn effect(row: RowInfo) -> impl Display {
    written_by(move |f| {
        f.write_str(row.action().unwrap_or(""))?;
        for (index, event) in row.raises().enumerate() {
            write!(f, "{}raise {event}", if index > 0 || row.action().is_some() { " " } else { "" })?;
        }
        Ok(())
    })
}
