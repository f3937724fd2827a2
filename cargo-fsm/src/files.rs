//! Writes a file whole or not at all.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::source::SourceFile;

/// A file that is there keeps its permissions, and a link to it stays a link. Missing folders are made.
pub fn write(path: &Path, text: &str) -> Result<()> {
    let attempt = || {
        let (target, old) = (path.canonicalize().or_else(|_| std::path::absolute(path))?, fs::metadata(path).ok());
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Ok(fs::write(path, text)?);
        }
        ensure!(old.as_ref().is_none_or(|old| !old.permissions().readonly()), "it is read-only");
        let folder = target.parent().context("it is in no folder")?;
        fs::create_dir_all(folder)?;
        let mut new = tempfile::Builder::new().prefix(".fsm").make_in(folder, |path| fs::File::create_new(path))?;
        if let Some(old) = old {
            new.as_file().set_permissions(old.permissions())?;
        }
        new.write_all(text.as_bytes())?;
        new.persist(&target)?;
        Ok(())
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}

/// Does not overwrite what an editor has saved in the meantime.
pub fn rewrite(file: &SourceFile, text: &str) -> Result<()> {
    let is_as_read = fs::read(&file.path).is_ok_and(|bytes| bytes == file.original.as_bytes());
    ensure!(is_as_read, "{} has changed since it was read, and is left alone", file.name);
    write(&file.path, text)
}
