//! One table on its way to its final text.

use std::ops::Range;

use super::pieces::Formatted;
use super::printer::print;
use super::reading::Reading;
use crate::shell::Message;
use crate::source::Place;

/// Around comments, rustfmt may change its own output. So a table is formatted until it stays as it is.
const MOST_PASSES: usize = 12;

pub struct Job {
    pub input: usize,
    /// That of the table with its brackets, in the input.
    pub range: Range<usize>,
    call: Place,
    /// As of the last pass.
    reading: Reading,
    passes: usize,
}

pub enum Progress {
    /// It has asked for more of its Rust to be formatted.
    Waiting,
    Done(String),
}

impl Job {
    pub fn new(input: usize, reading: Reading) -> Self {
        Self { input, range: reading.lines.range.clone(), call: reading.call.clone(), reading, passes: 0 }
    }

    pub fn advance(&mut self, formatted: &Formatted) -> Result<Progress, Message> {
        while self.passes < MOST_PASSES {
            let (Reading { lines, pieces, call, .. }, guesses) = (&self.reading, formatted.guesses());
            pieces.iter().for_each(|piece| _ = formatted.flat(piece));
            let text = (formatted.guesses() == guesses).then(|| print(lines, call, formatted));
            let Some(text) = text.filter(|_| formatted.guesses() == guesses) else { return Ok(Progress::Waiting) };
            let text = text.ok_or_else(|| self.refusal("formatting would lose a part of this table"))?;
            if text == call.file.text[lines.range.clone()] {
                return Ok(Progress::Done(text));
            }
            let next = self.reading.rewritten(&text, formatted.style());
            self.reading = next.ok_or_else(|| self.refusal("formatting would change this table or its comments"))?;
            if !text.contains("/*") && self.reading.pieces.iter().all(|piece| !piece.text.contains('\n')) {
                return Ok(Progress::Done(text));
            }
            self.passes += 1;
        }
        Err(self.refusal("rustfmt lays out the Rust in this table differently each time"))
    }

    fn refusal(&self, reason: &str) -> Message {
        let help = "`#[rustfmt::skip]` on the table passes it over";
        Message::error(self.call.head(), format!("{reason}, so it is left alone\nhelp: {help}"))
    }
}
