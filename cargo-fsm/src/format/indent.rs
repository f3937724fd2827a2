//! Columns, and moving lines sideways.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::comments::token_ranges;

/// From `rustfmt.toml`.
#[derive(Clone, Copy)]
pub struct Style {
    pub max_width: usize,
    pub tab_spaces: usize,
    pub hard_tabs: bool,
}

impl Style {
    pub fn width(self, text: &str) -> usize {
        text.split('\t').map(|part| part.width() + self.tab_spaces).sum::<usize>() - self.tab_spaces
    }

    pub fn indent_of(self, line: &str) -> usize {
        self.width(&line[..line.len() - line.trim_start_matches([' ', '\t']).len()])
    }

    pub fn margin(self, columns: usize) -> String {
        let tabs = if self.hard_tabs { columns / self.tab_spaces } else { 0 };
        "\t".repeat(tabs) + &" ".repeat(columns - tabs * self.tab_spaces)
    }

    /// Gives each line after the first the indent that `moved` says, unless it starts within one of `fixed`.
    pub fn shifted(self, text: &str, fixed: &[Range<usize>], moved: impl Fn(usize) -> usize) -> String {
        let lines = lines(text, fixed).map(|(line, can_move)| match line.trim_start_matches([' ', '\t']) {
            _ if !can_move => line.to_owned(),
            "" => String::new(),
            rest => self.margin(moved(self.indent_of(line))) + rest,
        });
        lines.collect::<Vec<_>>().join("\n")
    }

    /// The same for Rust, whose strings stay as they are.
    pub fn shifted_rust(self, rust: &str, moved: impl Fn(usize) -> usize) -> String {
        self.shifted(rust, &tokens_of_several_lines(rust), moved)
    }
}

/// Each without the white space at its end, unless that is in one of `fixed`, and with whether its start can move.
fn lines<'t>(text: &'t str, fixed: &[Range<usize>]) -> impl Iterator<Item = (&'t str, bool)> {
    let first_after = |at: usize| fixed.get(fixed.partition_point(|range| range.end < at));
    text.split('\n').scan(0, move |next, line| {
        let (start, end) = (*next, *next + line.len());
        *next = end + 1;
        let is_fixed = |at: usize| first_after(at).is_some_and(|range| range.start < at);
        Some((if is_fixed(end) { line } else { line.trim_end() }, start > 0 && !is_fixed(start)))
    })
}

/// Strings and doc comments, in which white space has a meaning.
fn tokens_of_several_lines(rust: &str) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    if rust.contains('\n') {
        token_ranges(rust, rust.parse().unwrap_or_default(), &mut ranges);
    }
    ranges.retain(|range| rust[range.clone()].contains('\n') || rust[range.clone()].starts_with("//"));
    ranges
}
