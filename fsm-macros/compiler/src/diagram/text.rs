//! How much room monospace text takes, and where it breaks.

pub const FONT_SIZE: i32 = 12;
pub const LINE_HEIGHT: i32 = 15;
const COLUMN: i32 = 6;

/// In tenths of an em. From Hangul on, a character may come from a fallback font of full width.
fn advance(character: char) -> i32 {
    match character {
        ..'\u{1100}' => COLUMN,
        '\u{1100}'..'\u{1F000}' => 10,
        _ => 13,
    }
}

fn tenths(text: &str) -> i32 {
    text.chars().map(advance).sum()
}

pub fn width(text: &str) -> i32 {
    (tenths(text) * FONT_SIZE + 9) / 10
}

/// How many ASCII characters fit into `width` pixels.
pub fn columns_in(width: i32) -> i32 {
    width * 10 / (COLUMN * FONT_SIZE)
}

/// Whether `text` is no wider than `columns` ASCII characters.
pub fn fits(text: &str, columns: i32) -> bool {
    tenths(text) <= columns * COLUMN
}

/// All of `text`, in lines. A line may be longer than `columns` by `slack`, where that spares a bad break.
pub fn wrapped(text: &str, columns: i32, slack: i32) -> Vec<String> {
    let characters: Vec<char> = text.chars().map(|it| if it.is_whitespace() { ' ' } else { it }).collect();
    let (mut lines, mut rest) = (Vec::new(), &characters[..]);
    while let Some(start) = rest.iter().position(|&it| it != ' ') {
        let line;
        (line, rest) = rest[start..].split_at(line_length(&rest[start..], columns, slack));
        lines.push(String::from_iter(line).trim_end().to_owned());
    }
    lines
}

/// The least bad place to break.
fn line_length(text: &[char], columns: i32, slack: i32) -> usize {
    let (mut best, mut used, mut depth) = ((i32::MAX, 1), 0, 0);
    for length in 1..=text.len() {
        used += advance(text[length - 1]);
        if used > (columns + slack) * COLUMN {
            break;
        }
        depth += i32::from("([{".contains(text[length - 1])) - i32::from(")]}".contains(text[length - 1]));
        let (before, after) = text.split_at(length);
        let unused = if after.is_empty() { 0 } else { (columns * COLUMN - used).max(0) * 80 / (columns * COLUMN) };
        let badness =
            badness_of_break(before, after) + depth.clamp(0, 3) * 20 + unused + (used - columns * COLUMN).max(0) * 2;
        best = best.min((badness, length));
    }
    best.1
}

fn badness_of_break(before: &[char], after: &[char]) -> i32 {
    match (before, after) {
        (_, []) => -50,
        (_, [' ', '&', '&', ..] | [' ', '|', ..]) | ([.., ';'], [' ', ..]) => 0,
        ([.., ','], [' ', ..]) | (_, [' ', '+' | '-' | '*' | '/', ' ', ..]) => 30,
        // A keyword does not get a line to itself.
        _ if before.len() < 7 => 200,
        (_, [' ', ..]) => 55,
        ([.., '(' | '['], _) | ([.., ':', ':'], _) => 90,
        (_, ['.', next, ..]) if next.is_alphabetic() => 90,
        ([.., last], [next, ..]) if advance(*last) > COLUMN && next.is_alphabetic() => 130,
        ([.., '_'], _) => 260,
        _ => 400,
    }
}
