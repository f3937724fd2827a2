//! `--rustfmt`: the rest of a file, for an editor that runs this command in place of rustfmt.

use std::rc::Rc;

use anyhow::{Context, Result};

use super::calls::tables;
use super::inputs::Input;
use super::rustfmt::Rustfmt;
use crate::source::SourceFile;

/// rustfmt does not get to see the tables, since it can indent a line within a string of theirs.
pub fn formatted(Input { file, names, .. }: &Input, rustfmt: &Rustfmt) -> Result<Rc<SourceFile>> {
    let calls = tables(file, file.tokens().unwrap_or_default(), names);
    let insides = calls.iter().map(|call| call.body.span().byte_range()).map(|body| body.start + 1..body.end - 1);
    let mut stem = "table".to_owned();
    while file.text.contains(&format!("__{stem}")) {
        stem.push('_');
    }
    let stand_ins = Vec::from_iter(insides.enumerate().map(|(number, inside)| (inside, format!("__{stem}{number}_"))));
    let refusal = || format!("rustfmt has refused {}", file.name);
    let mut text = rustfmt.format_file(&file.edited(&stand_ins))?.with_context(refusal)?.replace("\r\n", "\n");
    for (inside, stand_in) in stand_ins {
        text = text.replacen(&stand_in, &file.text[inside], 1);
    }
    Ok(SourceFile::new(file.path.clone(), file.name.clone(), file.saved_alike(&text)))
}
