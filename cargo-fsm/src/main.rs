//! `cargo fsm`. `docs/cargo-fsm.md` in the repository is its manual, and `docs/architecture.md` its map.

mod cargo;
mod cli;
mod export;
mod files;
mod find;
mod format;
mod handbook;
mod json;
mod list;
mod shell;
mod source;
mod sync;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use crate::cli::{Cargo, Command, Fsm};
use crate::shell::Shell;

/// syn recurses as deeply as an expression is nested, and a chain of operators counts.
const STACK: usize = 512 << 20;

fn main() -> Result<ExitCode> {
    let Cargo::Fsm(fsm) = Cargo::parse();
    let worker = std::thread::Builder::new().stack_size(STACK).spawn(move || {
        let shell = Shell::new(fsm.quiet, fsm.verbose);
        if let Err(error) = run(&fsm, &shell) {
            shell.error(&error);
        }
        shell.exit_code()
    })?;
    Ok(worker.join().unwrap_or(ExitCode::from(101)))
}

fn run(fsm: &Fsm, shell: &Shell) -> Result<()> {
    let build = &fsm.build;
    match &fsm.command {
        Command::Fmt(options) => format::run(options, build, shell),
        Command::List => list::run(build, shell),
        Command::Export(options) => export::run(options, build, shell),
        Command::Sync(options) => sync::run(options, build, shell),
        Command::Doc(options) => handbook::run(options, build, shell),
    }
}
