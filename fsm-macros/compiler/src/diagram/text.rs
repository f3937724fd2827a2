//! How much room monospace text takes.

use crate::lean::Lean;

pub const FONT_SIZE: i32 = 12;
pub const LINE_HEIGHT: i32 = 15;

/// In tenths of an em. From Hangul on, a character may come from a fallback font of full width.
fn advance(character: char) -> i32 {
    match character {
        '…' | ..'\u{1100}' => 6,
        '\u{1100}'..'\u{1F000}' => 10,
        _ => 13,
    }
}

pub fn width(text: &str) -> i32 {
    (text.chars().map(advance).sum::<i32>() * FONT_SIZE + 9) / 10
}

/// Whether `text` is no wider than `columns` ASCII characters.
pub fn fits(text: &str, columns: i32) -> bool {
    text.chars().map(advance).sum::<i32>() <= columns * advance('x')
}

/// `text`, broken at spaces. A line may run over by half to keep a word whole, and is cut after that.
pub fn wrapped(text: &str, columns: i32, most_lines: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        let is_last = lines.len() == most_lines;
        match lines.last_mut() {
            // A short word such as `if` does not get a line to itself.
            Some(line) if is_last || fits(line, 5) || fits(&format!("{line} {word}"), columns) => {
                line.extend([" ", word]);
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines.iter().map(|line| shortened(line, columns * 3 / 2)).gather()
}

fn shortened(text: &str, columns: i32) -> String {
    if fits(text, columns) {
        return text.to_owned();
    }
    let mut room = (columns - 1) * advance('x');
    let fitting = text.chars().take_while(|&character| {
        room -= advance(character);
        room >= 0
    });
    fitting.chain(['…']).collect()
}
