//! The features that each package has in a build. `cargo metadata` joins those of all builds of a workspace, so this
//! asks `cargo tree`.

use std::collections::{BTreeSet, HashMap};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use cargo_metadata::{DependencyKind, Package, Target};

use super::workspace::{NO_CACHE, Workspace};
use crate::cli::Build;

/// What a target is built for, which decides the dependencies that it has, and so their features.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Purpose {
    Product,
    Development,
    BuildScript,
}

impl Purpose {
    pub fn of(target: &Target) -> Self {
        if target.is_test() || target.is_bench() || target.is_example() {
            Self::Development
        } else if target.is_custom_build() {
            Self::BuildScript
        } else {
            Self::Product
        }
    }

    pub fn can_use(self, kind: DependencyKind) -> bool {
        match self {
            Self::Product => kind == DependencyKind::Normal,
            Self::Development => kind != DependencyKind::Build,
            Self::BuildScript => kind == DependencyKind::Build,
        }
    }
}

/// By what `cargo tree` starts a package's line with: `name v1.0.0`.
pub struct Features(HashMap<String, BTreeSet<String>>);

impl Features {
    pub fn of(workspace: &Workspace, build: &Build, triple: &str, purpose: Purpose) -> Result<Self> {
        let edges = match purpose {
            Purpose::Product => "normal",
            Purpose::Development => "normal,dev",
            Purpose::BuildScript => "normal,build",
        };
        let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
        command.env(NO_CACHE.0, NO_CACHE.1);
        command.args(["tree", "--quiet", "--prefix=none", "--color=never", "--format={p}|{f}|", "--edges", edges]);
        command.args(["--target", triple, "--manifest-path"]).arg(&workspace.manifest).args(build.feature_flags());
        for member in workspace.selected.iter().filter(|package| workspace.is_member(package)) {
            command.args(["--package", &member.id.repr]);
        }
        let output = command.output().context("cannot run `cargo tree`")?;
        ensure!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr).trim().trim_start_matches("error: ")
        );
        let mut features = HashMap::<_, BTreeSet<_>>::new();
        for line in String::from_utf8_lossy(&output.stdout).lines() {
            if let [_, list, package] = line.rsplitn(3, '|').collect::<Vec<_>>()[..] {
                let key = package.split(' ').take(2).collect::<Vec<_>>().join(" ");
                features.entry(key).or_default().extend(list.split_terminator(',').map(str::to_owned));
            }
        }
        Ok(Self(features))
    }

    /// `None` if the build does not have the package.
    pub fn get(&self, package: &Package) -> Option<&BTreeSet<String>> {
        self.0.get(&format!("{} v{}", package.name, package.version))
    }
}
