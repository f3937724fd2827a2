//! `cargo fsm list`.

use anyhow::Result;

use crate::cli::Build;
use crate::find::Program;
use crate::shell::{Shell, aligned};

pub fn run(build: &Build, shell: &Shell) -> Result<()> {
    let mut program = Program::load(build, shell)?;
    let rows = Vec::from_iter(program.tables().iter().map(|table| {
        [table.entry.kind().to_owned(), table.entry.path.clone(), table.entry.place.to_string(), table.size()]
    }));
    shell.output(&String::from_iter(aligned(&rows).map(|line| line + "\n")))
}
