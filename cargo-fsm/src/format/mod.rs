//! `cargo fsm fmt`.
//!
//! `calls` finds the tables of a file, `grammar` reads one into `nodes`, and `printer` lays those out. The Rust in them
//! goes to `rustfmt`, for all files at once. `sameness` checks the result before it is written.

mod calls;
mod comments;
mod grammar;
mod indent;
mod inputs;
mod nodes;
mod pieces;
mod printer;
mod reading;
mod rustfmt;
mod sameness;
mod writer;

use std::ops::Range;

use anyhow::Result;

use self::calls::TableCall;
use self::inputs::Input;
use self::pieces::Formatted;
use self::reading::Reading;
use self::rustfmt::Rustfmt;
use crate::cli::{Build, Fmt};
use crate::files;
use crate::shell::{Message, Shell};

/// One table of one of the inputs.
struct Job {
    input: usize,
    call: TableCall,
    reading: Reading,
}

pub fn run(options: &Fmt, build: &Build, shell: &Shell) -> Result<()> {
    let (inputs, rustfmts) = inputs::gather(options, build, shell)?;
    let mut edits = vec![Vec::new(); inputs.len()];
    for (number, rustfmt) in rustfmts.iter().enumerate().filter(|(_, rustfmt)| !rustfmt.is_disabled) {
        let own = Vec::from_iter(inputs.iter().enumerate().filter(|(_, input)| input.rustfmt == number));
        shell.begin_work("Formatting", own.len());
        let jobs = own.into_iter().flat_map(|(index, input)| jobs(index, input, shell)).collect();
        for (job, text) in print(jobs, rustfmt)? {
            match checked(&job, text) {
                Ok(edit) => edits[job.input].push(edit),
                Err(message) => shell.report(&message),
            }
        }
    }
    shell.end_work();
    for (Input { file, .. }, mut edits) in inputs.iter().zip(edits) {
        edits.sort_by_key(|(range, _): &(Range<usize>, String)| range.start);
        let text = file.edited(&edits);
        match (options.check, options.stdin) {
            (false, true) => shell.output(&text)?,
            _ if text == file.original => {}
            (true, _) => shell.diff(&file.name, &file.original, &text)?,
            (false, false) => files::rewrite(file, &text).unwrap_or_else(|error| shell.error(&error)),
        }
    }
    Ok(())
}

fn jobs(index: usize, input: &Input, shell: &Shell) -> Vec<Job> {
    shell.step(&input.file.name);
    let tokens = input.file.tokens().inspect_err(|message| shell.report(message)).unwrap_or_default();
    let jobs = calls::tables(&input.file, tokens, &input.names).into_iter().filter_map(|call| {
        match Reading::of(&call.body, &call.place) {
            Ok(reading) if call.is_sure || reading.declares_something => {
                return Some(Job { input: index, call, reading });
            }
            Err(messages) if call.is_sure => messages.iter().for_each(|message| shell.report(message)),
            Ok(_) | Err(_) => {}
        }
        None
    });
    jobs.collect()
}

/// Where a piece of Rust goes depends on how those before it came out, so this may take a few turns.
fn print(mut jobs: Vec<Job>, rustfmt: &Rustfmt) -> Result<Vec<(Job, Option<String>)>> {
    let (mut formatted, mut printed) = (Formatted::new(rustfmt), Vec::new());
    jobs.iter().flat_map(|job| &job.reading.pieces).for_each(|piece| formatted.ask_for_flat(piece));
    while !jobs.is_empty() {
        formatted.run()?;
        for job in std::mem::take(&mut jobs) {
            let guesses = formatted.guesses();
            let text = printer::print(&job.reading.lines, &job.call.place, &formatted);
            if formatted.guesses() == guesses { printed.push((job, text)) } else { jobs.push(job) }
        }
    }
    Ok(printed)
}

fn checked(Job { call, reading, .. }: &Job, text: Option<String>) -> Result<(Range<usize>, String), Message> {
    let range = call.body.span().byte_range();
    let text = text.filter(|text| *text == call.place.file.text[range.clone()] || reading.is_same_as(text));
    let fault = "formatting would change the meaning or the comments of this table, so it is left alone\n\
                 help: that is a fault of `cargo fsm`; `#[rustfmt::skip]` on the table passes it over";
    text.map(|text| (range, text)).ok_or_else(|| Message::error(call.place.head(), fault))
}
