//! `cargo fsm sync`: a block of Markdown that starts with an export's command line holds that export.

mod blocks;

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;

use self::blocks::{Block, END, FORM, blocks};
use crate::cargo::Workspace;
use crate::cli::{Build, Format, Sync};
use crate::find::Program;
use crate::shell::{Message, Shell, counted};
use crate::source::{Place, SourceFile};
use crate::{export, files};

/// How each of our pictures starts.
const PICTURE: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" class="fsm""#;

struct Syncer<'s> {
    program: Program<'s>,
    shell: &'s Shell,
    is_check: bool,
    /// The pictures so far, each with its marker.
    pictures: HashMap<PathBuf, (String, Place)>,
}

pub fn run(options: &Sync, build: &Build, shell: &Shell) -> Result<()> {
    let program = Program::load(build, shell)?;
    let (root, is_search) = (program.workspace.root().to_owned(), options.files.is_empty());
    let paths = if is_search { markdown_files(&program.workspace)? } else { options.files.clone() };
    let (mut syncer, mut count) = (Syncer { program, shell, is_check: options.check, pictures: HashMap::new() }, 0);
    for path in paths {
        // A file without a marker is none of our business, whatever its encoding.
        if is_search && std::fs::read(&path).is_ok_and(|bytes| !mentions_us(&bytes)) {
            continue;
        }
        let synced = SourceFile::read(&path, &root).and_then(|file| syncer.file(&file));
        count += synced.inspect_err(|error| shell.error(error)).unwrap_or(1);
    }
    if count == 0 {
        shell.warn(&format!("no Markdown file has a marked block\nhelp: {FORM}, and ends with `{END}`"));
    }
    Ok(())
}

fn mentions_us(bytes: &[u8]) -> bool {
    String::from_utf8_lossy(bytes).replace('\0', "").contains("cargo fsm")
}

/// Those in the folders of the selected packages that git does not ignore. At the root of a workspace, those too.
fn markdown_files(workspace: &Workspace) -> Result<Vec<PathBuf>> {
    let manifests = workspace.selected.iter().filter(|it| it.source.is_none()).map(|it| it.manifest_path.as_std_path());
    let folders = manifests.chain([&*workspace.manifest]).filter_map(Path::parent);
    let (target, mut found) = (workspace.metadata.target_directory.clone(), Vec::new());
    for folder in folders {
        let target = target.clone();
        let is_ours = move |path: &Path| path != target && !path.join("Cargo.toml").exists();
        for entry in
            ignore::WalkBuilder::new(folder).require_git(false).filter_entry(move |it| is_ours(it.path())).build()
        {
            let path = entry?.into_path();
            let is_markdown =
                path.extension().is_some_and(|it| ["md", "markdown"].iter().any(|md| it.eq_ignore_ascii_case(md)));
            found.extend((is_markdown && path.is_file()).then_some(path));
        }
    }
    found.sort();
    found.dedup();
    Ok(found)
}

impl Syncer<'_> {
    /// Gives the number of its markers that it has tried.
    fn file(&mut self, file: &Rc<SourceFile>) -> Result<usize> {
        let Self { shell, is_check, .. } = *self;
        let blocks = match blocks(file) {
            Ok(blocks) => blocks,
            Err(message) => {
                shell.report(&message);
                return Ok(1);
            }
        };
        let mut edits = Vec::new();
        for block in &blocks {
            match self.contents(block) {
                Ok(text) => edits.push((block.inside.clone(), text)),
                Err(error) => shell.report(&Message::error(block.start.clone(), format!("{error:#}"))),
            }
        }
        let (stale, text) =
            (edits.iter().filter(|(range, new)| file.text[range.clone()] != *new).count(), file.edited(&edits));
        if stale > 0 && is_check {
            shell.diff(&file.name, &file.original, &text)?;
        } else if stale > 0 {
            files::rewrite(file, &text)?;
            shell.status("Updated", &format!("{} in {}", counted(stale, "block"), file.name));
        }
        Ok(blocks.len())
    }

    fn contents(&mut self, block: &Block) -> Result<String> {
        let (format, Place { file, range }) = (block.export.chosen_format()?, &block.start);
        let table = self.program.table_called(&block.export.name)?;
        let text = export::text(&table, format)?;
        let markdown = match (format, &block.export.out) {
            (Format::Svg, Some(out)) => {
                self.picture(&text, &file.path.with_file_name(out), &block.start)?;
                let link = out.display().to_string();
                let link = if link.contains([' ', '(', ')']) { format!("<{link}>") } else { link };
                format!("![State diagram of {}]({link})\n", table.entry.name)
            }
            (Format::Svg, None) => {
                bail!("Markdown shows a picture from a file\nhelp: add `--out {}.svg`", table.entry.name)
            }
            (_, Some(_)) => bail!("only a picture goes into a file of its own\nhelp: remove `--out`"),
            (Format::Markdown, None) => format!("\n{}\n\n", text.trim_end()),
            (Format::Mermaid | Format::Dot | Format::Json, None) => {
                let longest = text.split(|it| it != '`').map(str::len).max().unwrap_or(0);
                let (fence, language) =
                    ("`".repeat(3.max(longest + 1)), format.to_possible_value().unwrap_or_default());
                format!("{fence}{}\n{}\n{fence}\n", language.get_name(), text.trim_end())
            }
        };
        // In a list or a quotation, each line must start as the marker's does.
        let margin = file.text[file.line_start(range.start)..range.start].replace(|it| it != '>' && it != '\t', " ");
        let lines =
            markdown.lines().map(|line| if line.is_empty() { margin.trim_end().into() } else { margin.clone() + line });
        Ok(lines.map(|line| line + "\n").collect())
    }

    /// A Markdown file may come from anyone, so it cannot have other files than our pictures written.
    fn picture(&mut self, svg: &str, path: &Path, marker: &Place) -> Result<()> {
        let existing = path.ancestors().find(|it| it.symlink_metadata().is_ok()).context("it is in no folder")?;
        let climbs_later = path.strip_prefix(existing)?.components().any(|it| it == Component::ParentDir);
        let root = self.program.workspace.root().canonicalize()?;
        let repository = root.ancestors().find(|it| it.join(".git").exists()).unwrap_or(&root);
        let is_inside = !climbs_later && existing.canonicalize().is_ok_and(|it| it.starts_with(repository));
        ensure!(
            is_inside && path.extension().is_some_and(|it| it == "svg"),
            "`--out` must be an .svg file in {}",
            repository.display()
        );
        let (old, name) = (std::fs::read(path).ok(), path.strip_prefix(&root).unwrap_or(path).display());
        let real = existing.canonicalize()?.join(path.strip_prefix(existing)?);
        let (first, place) = self.pictures.entry(real).or_insert((svg.to_owned(), marker.clone()));
        ensure!(first == svg, "the marker at {place} writes another picture into {name}");
        // git may have changed its line ends.
        let old = old.map(|bytes| String::from_utf8_lossy(&bytes).replace("\r\n", "\n"));
        match old {
            Some(old) if old == svg => return Ok(()),
            Some(old) if !old.starts_with(PICTURE) => bail!("{name} is not a picture of a table, and is left alone"),
            _ => ensure!(!self.is_check, "{name} is stale\nhelp: run `cargo fsm sync`"),
        }
        files::write(path, svg)?;
        self.shell.status("Updated", &name.to_string());
        Ok(())
    }
}
