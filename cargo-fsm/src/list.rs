//! `cargo fsm list`.

use anyhow::Result;
use unicode_width::UnicodeWidthStr;

use crate::cli::Build;
use crate::find::Program;
use crate::shell::Shell;

pub fn run(build: &Build, shell: &Shell) -> Result<()> {
    let mut program = Program::load(build, shell)?;
    let lines = Vec::from_iter(program.tables().iter().map(|table| {
        [table.entry.kind().to_owned(), table.entry.path.clone(), table.entry.place.to_string(), table.size()]
    }));
    let widths = [0, 1, 2, 3].map(|column| lines.iter().map(|line| line[column].width()).max().unwrap_or(0));
    let padded = lines.iter().map(|line| {
        let cells = line.iter().zip(widths).map(|(cell, width)| cell.clone() + &" ".repeat(width + 2 - cell.width()));
        cells.collect::<String>().trim_end().to_owned() + "\n"
    });
    shell.output(&padded.collect::<String>())
}
