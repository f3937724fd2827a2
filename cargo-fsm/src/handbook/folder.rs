//! The folder of a handbook, which may hold the user's files too. Those are never changed or removed.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::files;

/// Names the files of the last run, so that a user's copy of one is not taken for a stale page.
const LIST: &str = ".fsm-handbook";
/// Is in the first line of each of our files.
const MARK: &str = "Written by cargo fsm doc, which will overwrite it.";

pub struct Folder {
    path: PathBuf,
    names: BTreeSet<String>,
    former: BTreeSet<String>,
}

/// A link is never ours, since it may lead out of the folder.
fn is_ours(path: &Path) -> bool {
    let has_mark = |text: String| text.lines().next().is_some_and(|line| line.contains(MARK));
    path.symlink_metadata().is_ok_and(|it| it.is_file()) && fs::read_to_string(path).is_ok_and(has_mark)
}

impl Folder {
    /// Fails before anything is written if one of `names` is taken.
    pub fn claim<'n>(path: &Path, names: impl Iterator<Item = &'n str>) -> Result<Self> {
        let names = BTreeSet::from_iter(names.map(str::to_owned));
        ensure!(!path.exists() || path.is_dir(), "{} is a file, and `--out` takes a folder", path.display());
        for file in names.iter().map(String::as_str).chain([LIST]).map(|name| path.join(name)) {
            ensure!(
                file.symlink_metadata().is_err() || is_ours(&file),
                "{} is not from a handbook, so nothing is written\nhelp: move it, or give `--out` another folder",
                file.display()
            );
        }
        let former =
            fs::read_to_string(path.join(LIST)).unwrap_or_default().lines().skip(1).map(str::to_owned).collect();
        let folder = Self { path: path.to_owned(), names, former };
        // A run that is cut short then leaves no page unlisted.
        folder.write_list(folder.names.union(&folder.former))?;
        Ok(folder)
    }

    fn write_list<'n>(&self, names: impl Iterator<Item = &'n String>) -> Result<()> {
        self.write(LIST, &names.map(|name| format!("{name}\n")).collect::<String>())
    }

    pub fn write(&self, name: &str, text: &str) -> Result<()> {
        let mark = if name.ends_with(".html") { format!("<!-- {MARK} -->") } else { format!("/* {MARK} */") };
        files::write(&self.path.join(name), &format!("{mark}\n{text}"))
    }

    pub fn remove_stale(self) -> Result<()> {
        // Where letter case does not count, an old name may be a new page.
        let current = BTreeSet::from_iter(self.names.iter().map(|name| name.to_lowercase()));
        for entry in fs::read_dir(&self.path)? {
            let (name, path) = entry.map(|it| (it.file_name().to_string_lossy().into_owned(), it.path()))?;
            if self.former.contains(&name) && !current.contains(&name.to_lowercase()) && is_ours(&path) {
                fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
            }
        }
        self.write_list(self.names.iter())
    }
}
