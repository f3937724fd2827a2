//! The packages that the flags select. They mean what they mean to `cargo fmt`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use cargo_metadata::{Metadata, MetadataCommand, Package, Target};

use crate::cli::Build;

/// Keeps cargo from writing into the target folder.
pub const NO_CACHE: (&str, &str) = ("CARGO_CACHE_RUSTC_INFO", "0");

pub struct Workspace {
    pub metadata: Metadata,
    /// The one that the command starts from.
    pub manifest: PathBuf,
    pub selected: Vec<Package>,
}

/// Whether it is one of the crates that make the macro.
pub fn is_ours(package: &Package) -> bool {
    ["fsm-core", "fsm-macros", "fsm-compiler"].contains(&package.name.as_str())
}

pub fn is_library(target: &Target) -> bool {
    target.is_lib() || target.is_rlib() || target.is_dylib() || target.is_cdylib() || target.is_staticlib()
}

pub fn has_library(package: &Package) -> Option<&Target> {
    package.targets.iter().find(|target| is_library(target))
}

impl Build {
    pub(super) fn feature_flags(&self) -> Vec<String> {
        let switches = [
            (self.all_features, "--all-features"),
            (self.no_default_features, "--no-default-features"),
            (self.locked, "--locked"),
            (self.offline, "--offline"),
        ];
        let switches = switches.into_iter().filter(|(is_on, _)| *is_on).map(|(_, flag)| flag.to_owned());
        switches.chain(self.features.iter().map(|list| format!("--features={list}"))).collect()
    }

    pub fn manifest(&self) -> Result<PathBuf> {
        match &self.manifest_path {
            Some(path) => Ok(std::path::absolute(path)?),
            None => Workspace::manifest_above(&std::env::current_dir()?),
        }
    }
}

fn metadata(command: &mut MetadataCommand, manifest: &Path) -> Result<Metadata> {
    command.env(NO_CACHE.0, NO_CACHE.1);
    // Cargo then speaks for itself, about downloads and about mistakes.
    command.manifest_path(manifest).verbose(true).exec().map_err(|error| match error {
        cargo_metadata::Error::CargoMetadata { .. } => anyhow!("`cargo metadata` has failed"),
        other => other.into(),
    })
}

fn is_same_file(a: impl AsRef<Path>, b: impl AsRef<Path>) -> bool {
    a.as_ref().canonicalize().ok() == b.as_ref().canonicalize().ok()
}

impl Workspace {
    pub fn manifest_above(folder: &Path) -> Result<PathBuf> {
        let manifest = folder.ancestors().map(|folder| folder.join("Cargo.toml")).find(|path| path.is_file());
        manifest
            .with_context(|| format!("could not find `Cargo.toml` in `{}` or any parent directory", folder.display()))
    }

    /// With the dependencies that a build for `triple` has.
    pub fn resolved(build: &Build, triple: &str) -> Result<Self> {
        let (manifest, mut flags) = (build.manifest()?, build.feature_flags());
        flags.push(format!("--filter-platform={triple}"));
        let metadata = metadata(MetadataCommand::new().other_options(flags), &manifest)?;
        let known = metadata.packages.clone();
        Self::select(metadata, manifest, known, build)
    }

    /// This needs no network, and writes no Cargo.lock.
    pub fn unresolved(build: &Build) -> Result<Self> {
        let manifest = build.manifest()?;
        let own = metadata(MetadataCommand::new().no_deps(), &manifest)?;
        let (mut known, mut others) = (own.packages.clone(), Vec::<Package>::new());
        let has_all = build.packages.iter().all(|name| known.iter().any(|it| it.name == name));
        let mut next = if build.all || !has_all { 0 } else { known.len() };
        while let Some(package) = known.get(next) {
            let is_member = own.workspace_members.contains(&package.id);
            let built = package.dependencies.iter().filter(|it| is_member || it.kind.to_string() != "dev");
            for path in built.filter_map(|it| Some(it.path.as_ref()?.join("Cargo.toml"))).collect::<Vec<_>>() {
                let is_there = |it: &Package| it.manifest_path == path;
                if !known.iter().any(is_there) && path.is_file() {
                    if !others.iter().any(is_there) {
                        others.extend(metadata(MetadataCommand::new().no_deps(), path.as_ref())?.packages);
                    }
                    known.extend(others.iter().find(|it| is_there(it)).cloned());
                }
            }
            next += 1;
        }
        Self::select(own, manifest, known, build)
    }

    fn select(metadata: Metadata, manifest: PathBuf, mut known: Vec<Package>, build: &Build) -> Result<Self> {
        let is_member = |package: &Package| metadata.workspace_members.contains(&package.id);
        if let Some(unknown) = build.packages.iter().find(|&name| known.iter().all(|it| it.name != name)) {
            let members: Vec<&str> = known.iter().filter(|it| is_member(it)).map(|it| it.name.as_str()).collect();
            bail!("package `{unknown}` is not a member of the workspace, which has {}", members.join(", "));
        }
        let is_at_root = is_same_file(&manifest, metadata.workspace_root.join("Cargo.toml"));
        known.retain(|package| match &build.packages[..] {
            [] if build.all => package.source.is_none(),
            [] => is_member(package) && (is_at_root || is_same_file(&manifest, &package.manifest_path)),
            names => names.iter().any(|name| package.name == name),
        });
        known.sort_by_key(|package| (!is_member(package), package.name.clone()));
        Ok(Self { metadata, manifest, selected: known })
    }

    pub fn root(&self) -> &Path {
        self.metadata.workspace_root.as_ref()
    }

    pub fn is_member(&self, package: &Package) -> bool {
        self.metadata.workspace_members.contains(&package.id)
    }
}
