//! `cargo fsm export`.

use anyhow::{Context, Result, ensure};

use crate::cli::{Build, Export, Format};
use crate::find::{Program, Table};
use crate::shell::Shell;
use crate::{files, json};

pub fn run(options: &Export, build: &Build, shell: &Shell) -> Result<()> {
    let format = options.chosen_format()?;
    let text = text(&*Program::load(build, shell)?.table_called(&options.name)?, format)?;
    match &options.out {
        Some(path) => files::write(path, &text),
        None => shell.output(&text),
    }
}

impl Export {
    pub fn chosen_format(&self) -> Result<Format> {
        let by_extension = || match self.out.as_ref()?.extension()?.to_str()?.to_lowercase().as_str() {
            "svg" => Some(Format::Svg),
            "mmd" | "mermaid" => Some(Format::Mermaid),
            "dot" | "gv" => Some(Format::Dot),
            "md" => Some(Format::Markdown),
            "json" => Some(Format::Json),
            _ => None,
        };
        let help = "give `--format` with svg, mermaid, dot, markdown or json";
        self.format.or_else(by_extension).with_context(|| format!("the file's extension names no format; {help}"))
    }
}

/// But for JSON, these are the machine's own exports.
pub fn text(table: &Table, format: Format) -> Result<String> {
    let name = &table.entry.name;
    ensure!(
        table.analysed.has_states || format == Format::Json,
        "`{name}` has no states of its own to draw; export a host"
    );
    Ok(match format {
        Format::Svg => table.analysed.svg(),
        Format::Mermaid => table.reflected.mermaid().to_string(),
        Format::Dot => table.reflected.dot().to_string(),
        Format::Markdown => table.reflected.markdown().to_string(),
        Format::Json => serde_json::to_string_pretty(&json::Document::of(table))? + "\n",
    })
}
