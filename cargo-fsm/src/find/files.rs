//! The files that modules are in.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;

use crate::shell::Message;
use crate::source::SourceFile;

type Parsed = (Rc<SourceFile>, Rc<Result<syn::File, Message>>);

/// Each file is parsed once, however many targets have it.
pub struct Files {
    root: PathBuf,
    parsed: HashMap<PathBuf, Parsed>,
}

impl Files {
    pub fn named_from(root: &Path) -> Self {
        Self { root: root.to_owned(), parsed: HashMap::new() }
    }

    pub fn parse(&mut self, path: &Path) -> Result<Parsed> {
        if !self.parsed.contains_key(path) {
            let file = SourceFile::read(path, &self.root)?;
            let syntax = file.tokens().and_then(|tokens| {
                syn::parse2(tokens).map_err(|error| Message::error(file.place_of(error.span()), error.to_string()))
            });
            self.parsed.insert(path.to_owned(), (file, Rc::new(syntax)));
        }
        Ok(self.parsed[path].clone())
    }
}

/// Where the file of a module is looked for.
#[derive(Clone)]
pub struct Folders {
    pub by_name: Rc<Path>,
    pub by_attribute: Rc<Path>,
}

impl Folders {
    pub fn both(folder: &Path) -> Self {
        Self { by_name: folder.into(), by_attribute: folder.into() }
    }

    pub fn beside(file: &Path) -> Self {
        Self::both(file.parent().unwrap_or(file))
    }
}
