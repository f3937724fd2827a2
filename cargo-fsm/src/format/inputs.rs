//! The files to format, each with the rustfmt that applies to it.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use cargo_metadata::{MetadataCommand, Package, PackageId};

use super::calls::Names;
use super::rustfmt::Rustfmt;
use crate::cargo::{Workspace, has_library};
use crate::cli::{Build, Fmt};
use crate::find::{Files, Outline, names_of_the_macro, walk};
use crate::shell::Shell;
use crate::source::SourceFile;

/// For a file that belongs to no package.
const EDITION: &str = "2024";

pub struct Input {
    pub file: Rc<SourceFile>,
    pub names: Rc<Names>,
    pub rustfmt: usize,
}

#[derive(Default)]
struct Gathered {
    inputs: Vec<Input>,
    seen: HashSet<PathBuf>,
    rustfmts: Vec<Rustfmt>,
    /// By the text of the nearest `rustfmt.toml`, and the edition.
    numbers: HashMap<(Option<String>, String), usize>,
    /// Those of the files that are named, and of their workspaces.
    packages: Vec<Package>,
    names: HashMap<PackageId, Rc<Names>>,
}

pub fn gather(options: &Fmt, build: &Build, shell: &Shell) -> Result<(Vec<Input>, Vec<Rustfmt>)> {
    let (mut gathered, here) = (Gathered::default(), std::env::current_dir()?);
    if options.stdin {
        ensure!(options.files.len() < 2, "`--stdin` takes one FILE at most, which says where the text belongs");
        let text = std::io::read_to_string(std::io::stdin()).context("cannot read standard input")?;
        let name = options.files.first().map_or("<stdin>".to_owned(), |path| path.display().to_string());
        gathered.add_lone(SourceFile::new(here.join(&name), name, text), None)?;
    } else if options.files.is_empty() {
        gathered.add_packages(&Workspace::unresolved(build)?, shell)?;
    } else {
        let files = &mut Files::named_from(&here);
        for path in &options.files {
            ensure!(!path.is_dir(), "{} is a folder\nhelp: name files, or a package with `-p`", path.display());
            let added = SourceFile::read(path, &here).and_then(|file| gathered.add_lone(file, Some(files)));
            added.unwrap_or_else(|error| shell.error(&error));
        }
    }
    Ok((gathered.inputs, gathered.rustfmts))
}

impl Gathered {
    /// rustfmt looks for its settings from `root` upwards.
    fn add(&mut self, file: Rc<SourceFile>, names: Rc<Names>, root: &Path, edition: &str) -> Result<()> {
        if !self.seen.insert(file.path.clone()) {
            return Ok(());
        }
        let folder = root.ancestors().find(|it| it.is_dir()).unwrap_or(root);
        let mut settings =
            folder.ancestors().flat_map(|it| [".rustfmt.toml", "rustfmt.toml"].map(|name| it.join(name)));
        let key = (settings.find_map(|path| std::fs::read_to_string(path).ok()), edition.to_owned());
        if !self.numbers.contains_key(&key) {
            self.rustfmts.push(Rustfmt::new(folder, edition)?);
        }
        let rustfmt = *self.numbers.entry(key).or_insert(self.rustfmts.len() - 1);
        self.inputs.push(Input { file, names, rustfmt });
        Ok(())
    }

    /// With `files`, it reads the file's package for the names that the macro has there.
    fn add_lone(&mut self, file: Rc<SourceFile>, files: Option<&mut Files>) -> Result<()> {
        let Some(package) = self.package_of(&file.path) else {
            return self.add(file.clone(), Names::plain(BTreeSet::new()).into(), &file.path, EDITION);
        };
        let names = self.names.entry(package.id.clone()).or_insert_with(|| {
            let Some(files) = files else { return Names::plain(other_crates(&package)).into() };
            let outlines = Vec::from_iter(package.targets.iter().flat_map(|it| walk(&package, it, None, files)));
            Names { is_sure: true, ..names_in(&package, &outlines, &self.packages, files) }.into()
        });
        let names = names.clone();
        self.add(file.clone(), names, &file.path, package.edition.as_str())
    }

    /// A manifest that is half typed does not keep a file from being formatted.
    fn package_of(&mut self, file: &Path) -> Option<Package> {
        let manifest = Workspace::manifest_above(file).ok()?;
        if self.packages.iter().all(|package| package.manifest_path != manifest) {
            self.packages.extend(MetadataCommand::new().no_deps().manifest_path(&manifest).exec().ok()?.packages);
        }
        self.packages.iter().find(|package| package.manifest_path == manifest).cloned()
    }

    fn add_packages(&mut self, workspace: &Workspace, shell: &Shell) -> Result<()> {
        let files = &mut Files::named_from(workspace.root());
        shell.begin_work("Reading", workspace.selected.len());
        for package in &workspace.selected {
            shell.step(&package.name);
            let walked = package.targets.iter().filter_map(|target| {
                Some((target, walk(package, target, None, files).inspect_err(|error| shell.error(error)).ok()?))
            });
            let (targets, outlines): (Vec<_>, Vec<_>) = walked.unzip();
            let names = Rc::new(names_in(package, &outlines, &workspace.metadata.packages, files));
            for (target, outline) in targets.into_iter().zip(outlines) {
                outline.messages.iter().for_each(|message| shell.report(message));
                for file in outline.files.into_iter().filter(|file| names.may_be_in(&file.text)) {
                    self.add(file, names.clone(), target.src_path.as_ref(), target.edition.as_str())?;
                }
            }
        }
        Ok(())
    }
}

fn names_in(package: &Package, outlines: &[Outline], members: &[Package], files: &mut Files) -> Names {
    let depends_on = |package: &Package, name: &str| package.dependencies.iter().any(|it| it.name == name);
    let mut dependencies = Vec::from_iter(members);
    dependencies.retain(|other| depends_on(package, &other.name) && depends_on(other, "fsm-core"));
    let libraries = dependencies.iter().filter_map(|other| walk(other, has_library(other)?, None, files).ok());
    let libraries = Vec::from_iter(libraries);
    let mut names = Names {
        of_the_macro: names_of_the_macro(&Vec::from_iter(outlines)),
        of_dependencies: names_of_the_macro(&Vec::from_iter(libraries.iter().chain(outlines))),
        other_crates: other_crates(package),
        is_sure: depends_on(package, "fsm-core"),
    };
    outlines.iter().flat_map(|outline| &outline.definitions).for_each(|own| names.forget(&own.name));
    names
}

fn other_crates(package: &Package) -> BTreeSet<String> {
    let others = package.dependencies.iter().filter(|dependency| dependency.name != "fsm-core");
    others.map(|it| it.rename.as_ref().unwrap_or(&it.name).replace('-', "_")).collect()
}
