//! Runs the rustfmt that `cargo fmt` would, with the settings that it would have.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

use super::indent::Style;

/// No row is as wide as this.
const ENDLESS: i64 = 10_000;
const WIDTHS: [&str; 9] = [
    "max_width",
    "fn_call_width",
    "attr_fn_like_width",
    "struct_lit_width",
    "struct_variant_width",
    "array_width",
    "chain_width",
    "single_line_if_else_max_width",
    "single_line_let_else_max_width",
];

/// Each of these would change tokens or line ends that are compared afterwards.
const OVERRIDES: &str =
    "reorder_imports=false,reorder_modules=false,merge_derives=false,use_try_shorthand=false,newline_style=Unix";

pub struct Rustfmt {
    pub style: Style,
    pub is_disabled: bool,
    /// rustfmt looks for its settings from here, and rustup for its toolchain.
    folder: PathBuf,
    edition: String,
    /// The same settings without any width.
    endless: NamedTempFile,
}

fn command(folder: &Path, edition: &str) -> Command {
    let mut command = Command::new(std::env::var_os("RUSTFMT").unwrap_or("rustfmt".into()));
    command.current_dir(folder).args(["--edition", edition]);
    command
}

impl Rustfmt {
    pub fn new(folder: &Path, edition: &str) -> Result<Self> {
        // It cannot print the widths that `Off` stands for.
        let arguments = ["--config", "use_small_heuristics=Max", "--print-config", "current"];
        let output = command(folder, edition).args(arguments).arg(folder.join("lib.rs")).output();
        let output = output.context("cannot run rustfmt; `rustup component add rustfmt` installs it")?;
        ensure!(output.status.success(), "rustfmt has failed: {}", String::from_utf8_lossy(&output.stderr).trim());
        let mut settings: toml::Table = String::from_utf8(output.stdout)?.parse()?;
        let number = |key| settings.get(key)?.as_integer()?.try_into().ok().filter(|&number| number > 0);
        let is_on = |key| settings.get(key).and_then(toml::Value::as_bool) == Some(true);
        let widths = number("max_width").zip(number("tab_spaces")).context("rustfmt has no width or no indent")?;
        let style = Style { max_width: widths.0, tab_spaces: widths.1, hard_tabs: is_on("hard_tabs") };
        let (is_disabled, mut endless) = (is_on("disable_all_formatting"), NamedTempFile::new()?);
        settings.extend(WIDTHS.map(|key| (key.to_owned(), ENDLESS.into())));
        endless.write_all(settings.to_string().as_bytes())?;
        Ok(Self { style, is_disabled, folder: folder.to_owned(), edition: edition.to_owned(), endless })
    }

    /// `None` if rustfmt refuses the text.
    pub fn format(&self, text: &str, is_endless: bool) -> Result<Option<String>> {
        let mut rustfmt = command(&self.folder, &self.edition);
        if is_endless {
            rustfmt.arg("--config-path").arg(self.endless.path());
        }
        output(rustfmt.args(["--config", OVERRIDES]).stderr(Stdio::null()), text)
    }

    /// As an editor would run it. It reports its own errors.
    pub fn format_file(&self, text: &str) -> Result<Option<String>> {
        output(command(&self.folder, &self.edition).stderr(Stdio::inherit()), text)
    }
}

fn output(rustfmt: &mut Command, text: &str) -> Result<Option<String>> {
    let mut input = tempfile::tempfile()?;
    input.write_all(text.as_bytes())?;
    input.rewind()?;
    let output = rustfmt.stdin(input).output().context("cannot run rustfmt")?;
    Ok(String::from_utf8(output.stdout).ok().filter(|_| output.status.success()))
}
