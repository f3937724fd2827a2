//! `cargo fsm fmt`.
//!
//! `calls` finds the tables of a file, `grammar` reads one into `nodes`, and `printer` lays those out. The Rust in them
//! goes to `rustfmt`, for all files at once. `sameness` checks the result before it is written.

mod calls;
mod comments;
mod grammar;
mod indent;
mod inputs;
mod job;
mod line;
mod nodes;
mod pieces;
mod printer;
mod reading;
mod rustfmt;
mod sameness;
mod whole_file;
mod writer;

use anyhow::Result;

use self::inputs::Input;
use self::job::{Job, Progress};
use self::pieces::Formatted;
use self::reading::Reading;
use crate::cli::{Build, Fmt};
use crate::files;
use crate::shell::Shell;

pub fn run(options: &Fmt, build: &Build, shell: &Shell) -> Result<()> {
    let (mut inputs, rustfmts) = inputs::gather(options, build, shell)?;
    // This comes first, since it decides how far each table is indented.
    for input in inputs.iter_mut().filter(|_| options.rustfmt) {
        match whole_file::formatted(input, &rustfmts[input.rustfmt]) {
            Ok(file) => input.file = file,
            Err(error) => shell.error(&error),
        }
    }
    let mut edits = vec![Vec::new(); inputs.len()];
    for (number, rustfmt) in rustfmts.iter().enumerate().filter(|(_, rustfmt)| !rustfmt.is_disabled) {
        let own = Vec::from_iter(inputs.iter().enumerate().filter(|(_, input)| input.rustfmt == number));
        shell.begin_work("Reading", own.len());
        let mut jobs = Vec::from_iter(own.into_iter().flat_map(|(index, input)| jobs_in(index, input, shell)));
        shell.begin_work("Formatting", jobs.len());
        let mut formatted = Formatted::new(rustfmt);
        // Where a piece of Rust goes depends on how those before it came out, so a table may take a few turns.
        while !jobs.is_empty() {
            jobs.retain_mut(|job| {
                match job.advance(&formatted) {
                    Ok(Progress::Waiting) => return true,
                    Ok(Progress::Done(text)) => edits[job.input].push((job.range.clone(), text)),
                    Err(message) => shell.report(&message),
                }
                shell.step(&inputs[job.input].file.name);
                false
            });
            formatted.run()?;
        }
    }
    shell.end_work();
    for (Input { file, .. }, mut edits) in inputs.iter().zip(edits) {
        edits.sort_by_key(|(range, _)| range.start);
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

fn jobs_in(index: usize, input: &Input, shell: &Shell) -> Vec<Job> {
    shell.step(&input.file.name);
    let tokens = input.file.tokens().inspect_err(|message| shell.report(message)).unwrap_or_default();
    let jobs = calls::tables(&input.file, tokens, &input.names).into_iter().filter_map(|call| {
        match Reading::of(&call.body, call.place) {
            Ok(reading) if call.is_sure || reading.declares_something => return Some(Job::new(index, reading)),
            Err(messages) if call.is_sure => messages.iter().for_each(|message| shell.report(message)),
            Ok(_) | Err(_) => {}
        }
        None
    });
    jobs.collect()
}
