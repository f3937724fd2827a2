//! The crates of a build that can have tables: the selected targets, and their dependencies that reach `fsm-core`.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, hash_map};

use anyhow::{Context, Result};
use cargo_metadata::{DependencyKind, Node, Package, PackageId, Target};

use super::files::Files;
use super::outline::Outline;
use super::walk::walk;
use crate::cargo::{Conditions, Features, Platform, Purpose, Workspace, has_library, is_library, is_ours};
use crate::cli::Build;
use crate::shell::Shell;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct CrateId(pub usize);

pub struct Crate {
    pub name: String,
    pub package: String,
    pub outline: Outline,
    pub conditions: Conditions,
    /// By the name that this crate has for each.
    pub dependencies: BTreeMap<String, Dependency>,
    /// Whether the flags select it, and it is not only a dependency.
    pub is_selected: bool,
}

#[derive(Clone, Copy)]
pub enum Dependency {
    Core,
    Read(CrateId),
    /// It does not reach `fsm-core`.
    Unrelated,
}

/// Each comes after its dependencies.
pub struct Crates {
    pub list: Vec<Crate>,
    /// A sentence for each target that lacks its `required-features`.
    pub unbuilt: Vec<String>,
}

struct Loader<'w> {
    workspace: &'w Workspace,
    build: &'w Build,
    triple: &'w str,
    conditions: Conditions,
    nodes: HashMap<&'w PackageId, &'w Node>,
    packages: HashMap<&'w PackageId, &'w Package>,
    /// The packages whose library is `fsm-core` or depends on it.
    related: HashSet<&'w PackageId>,
    features: HashMap<Purpose, Features>,
    libraries: HashMap<(&'w PackageId, Purpose), CrateId>,
    files: Files,
    list: Vec<Crate>,
}

pub fn load(workspace: &Workspace, build: &Build, platform: &Platform, shell: &Shell) -> Result<Crates> {
    let nodes = &workspace.metadata.resolve.as_ref().context("cargo has not resolved the dependencies")?.nodes;
    let mut loader = Loader {
        workspace,
        build,
        triple: &platform.triple,
        conditions: platform.conditions(workspace, build)?,
        nodes: nodes.iter().map(|node| (&node.id, node)).collect(),
        packages: workspace.metadata.packages.iter().map(|package| (&package.id, package)).collect(),
        related: related(workspace, nodes),
        features: HashMap::new(),
        libraries: HashMap::new(),
        files: Files::named_from(workspace.root()),
        list: Vec::new(),
    };
    let packages = workspace.selected.iter().filter(|package| !is_ours(package));
    let mut targets = Vec::from_iter(packages.flat_map(|package| package.targets.iter().map(move |it| (package, it))));
    // Of a dependency, the build has only the library.
    targets.retain(|&(package, target)| workspace.is_member(package) || is_library(target));
    targets.retain(|&(package, target)| loader.can_have_tables(package, target));
    let mut unbuilt = Vec::new();
    shell.begin_work("Reading", targets.len());
    for (package, target) in targets {
        shell.step(&target.name);
        match loader.missing_features(package, target)?.join(",") {
            missing if missing.is_empty() => _ = loader.read(package, target, Purpose::of(target), false)?,
            missing => unbuilt.push(format!("the target `{}` is left out without `--features {missing}`", target.name)),
        }
    }
    shell.end_work();
    Ok(Crates { list: loader.list, unbuilt })
}

fn related<'w>(workspace: &'w Workspace, nodes: &'w [Node]) -> HashSet<&'w PackageId> {
    let cores = workspace.metadata.packages.iter().filter(|package| package.name == "fsm-core");
    let (mut pending, mut related) = (Vec::from_iter(cores.map(|core| &core.id)), HashSet::new());
    while let Some(id) = pending.pop() {
        if related.insert(id) {
            let uses_it = |node: &&Node| {
                let mut kinds = node.deps.iter().filter(|it| it.pkg == *id).flat_map(|it| &it.dep_kinds);
                kinds.any(|it| it.kind == DependencyKind::Normal)
            };
            pending.extend(nodes.iter().filter(uses_it).map(|node| &node.id));
        }
    }
    related
}

impl<'w> Loader<'w> {
    /// Each with the name that `target` has for it.
    fn dependencies(&self, package: &'w Package, target: &Target) -> Vec<(String, &'w Package)> {
        let declared = self.nodes.get(&package.id).into_iter().flat_map(|node| &node.deps);
        let usable = declared.filter(|it| it.dep_kinds.iter().any(|it| self.purpose(package, target).can_use(it.kind)));
        let own = has_library(package).filter(|_| !is_library(target) && !target.is_custom_build());
        let own = own.map(|library| (library.name.replace('-', "_"), package));
        usable.map(|it| (it.name.clone(), self.packages[&it.pkg])).chain(own).collect()
    }

    /// Unit tests can use dev-dependencies.
    fn purpose(&self, package: &Package, target: &Target) -> Purpose {
        let is_tested = self.workspace.is_member(package) && self.build.cfg.iter().any(|spec| spec == "test");
        if is_tested && !target.is_custom_build() { Purpose::Development } else { Purpose::of(target) }
    }

    fn can_have_tables(&self, package: &'w Package, target: &Target) -> bool {
        self.dependencies(package, target).iter().any(|(_, dependency)| self.related.contains(&dependency.id))
    }

    fn features(&mut self, package: &Package, purpose: Purpose) -> Result<BTreeSet<String>> {
        let features = match self.features.entry(purpose) {
            hash_map::Entry::Occupied(known) => known.into_mut(),
            hash_map::Entry::Vacant(new) => new.insert(Features::of(self.workspace, self.build, self.triple, purpose)?),
        };
        let in_any_build = || self.nodes[&package.id].features.iter().map(ToString::to_string).collect();
        Ok(features.get(package).cloned().unwrap_or_else(in_any_build))
    }

    fn missing_features(&mut self, package: &'w Package, target: &Target) -> Result<Vec<String>> {
        let (dependencies, mut missing) = (self.dependencies(package, target), Vec::new());
        for required in &target.required_features {
            let (owner, feature) = required.split_once('/').map_or((Some(package), &**required), |(name, feature)| {
                let is_it = |it: &&(String, &Package)| it.0 == name.replace('-', "_") || it.1.name == name;
                (dependencies.iter().find(is_it).map(|it| it.1), feature)
            });
            let features = owner.map(|owner| self.features(owner, Purpose::of(target))).transpose()?;
            missing.extend(features.is_none_or(|features| !features.contains(feature)).then(|| required.clone()));
        }
        Ok(missing)
    }

    fn read(
        &mut self,
        package: &'w Package,
        target: &Target,
        purpose: Purpose,
        is_dependency: bool,
    ) -> Result<CrateId> {
        let mut dependencies = BTreeMap::new();
        for (name, dependency) in self.dependencies(package, target) {
            // A dev-dependency may depend on the package in turn.
            let is_for_tests = is_dependency && !self.is_normal(package, dependency);
            dependencies
                .extend((!is_for_tests).then(|| self.library(dependency, purpose)).transpose()?.map(|it| (name, it)));
        }
        let features = self.features(package, purpose)?;
        let mut conditions = self.conditions.for_crate(package, target, &features, self.workspace.is_member(package));
        if is_dependency {
            conditions.make_dependency();
        }
        let outline = walk(package, target, Some(&conditions), &mut self.files)?;
        let (name, package) = (target.name.replace('-', "_"), package.name.to_string());
        self.list.push(Crate { name, package, outline, conditions, dependencies, is_selected: !is_dependency });
        Ok(CrateId(self.list.len() - 1))
    }

    fn is_normal(&self, package: &Package, dependency: &Package) -> bool {
        let edges = self.nodes[&package.id].deps.iter().filter(|it| it.pkg == dependency.id);
        edges.flat_map(|it| &it.dep_kinds).any(|it| it.kind == DependencyKind::Normal)
    }

    fn library(&mut self, package: &'w Package, purpose: Purpose) -> Result<Dependency> {
        let Some(library) = has_library(package).filter(|_| self.related.contains(&package.id)) else {
            return Ok(Dependency::Unrelated);
        };
        if is_ours(package) {
            return Ok(Dependency::Core);
        }
        if !self.libraries.contains_key(&(&package.id, purpose)) {
            let id = self.read(package, library, purpose, true)?;
            self.libraries.insert((&package.id, purpose), id);
        }
        Ok(Dependency::Read(self.libraries[&(&package.id, purpose)]))
    }
}
