//! Follows a path through modules, imports and crates, to the macro or to a part.

use std::collections::{HashMap, HashSet};

use super::crates::{Crate, CrateId, Dependency};
use super::outline::{Binding, CRATE_ROOT, Meaning, Path, ScopeId};
use crate::cargo::Doubt;

/// A scope of some crate.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Site(pub CrateId, pub ScopeId);

/// A call in some crate.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct CallId(pub CrateId, pub usize);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Item {
    Module(Site),
    /// The crate `fsm-core`.
    Core,
    TheMacro,
    Part(CallId),
    OtherMacro,
    /// A crate that does not reach `fsm-core`, or something in it.
    Unrelated,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Wanted {
    Module,
    Macro,
    Part,
}

/// Where each glob import leads, by its scope and its place among the bindings there.
pub struct Globs(HashMap<(Site, usize), Item>);

impl Globs {
    /// One glob can bring in the module of another, so this goes on while any is new.
    pub fn of(crates: &[Crate]) -> Self {
        let (mut globs, mut left) = (Self(HashMap::new()), Vec::new());
        for (id, it) in crates.iter().enumerate() {
            for (scope, bindings) in it.outline.scopes.iter().map(|scope| &scope.bindings).enumerate() {
                left.extend(bindings.iter().enumerate().filter_map(|(index, binding)| match &binding.meaning {
                    Meaning::Import(path) if binding.name.is_none() => {
                        Some((Site(CrateId(id), ScopeId(scope)), index, path))
                    }
                    _ => None,
                }));
            }
        }
        loop {
            let count = left.len();
            left.retain(|&(site, index, path)| {
                let module = Search::new(crates, &globs).path(site, path, Wanted::Module);
                module.map(|module| globs.0.insert((site, index), module)).is_none()
            });
            if left.len() == count {
                return globs;
            }
        }
    }
}

pub struct Search<'c> {
    crates: &'c [Crate],
    globs: &'c Globs,
    /// The imports that are being followed, which may lead in a ring.
    following: HashSet<(Site, usize, Wanted)>,
    /// That of a binding on the way.
    pub doubt: Option<Doubt>,
}

impl<'c> Search<'c> {
    pub fn new(crates: &'c [Crate], globs: &'c Globs) -> Self {
        Self { crates, globs, following: HashSet::new(), doubt: None }
    }

    pub fn path(&mut self, site: Site, path: &Path, wanted: Wanted) -> Option<Item> {
        let mut item = None;
        for (index, name) in path.segments.iter().enumerate() {
            let wanted = if index + 1 == path.segments.len() { wanted } else { Wanted::Module };
            item = Some(match item {
                None if path.is_global => self.other_crate(site.0, name)?,
                None => self.first_segment(site, name, wanted)?,
                Some(Item::Module(module)) if name == "super" || name == "crate" => {
                    self.first_segment(module, name, wanted)?
                }
                Some(module) => self.member(module, name, wanted, &mut Vec::new(), &mut HashSet::new())?,
            });
        }
        item
    }

    fn other_crate(&self, id: CrateId, name: &str) -> Option<Item> {
        let own = &self.crates[id.0];
        let renamed = own.outline.extern_crates.iter().find(|(_, rename)| rename == name);
        let name = renamed.map_or(name, |(original, _)| original);
        match own.dependencies.get(name) {
            Some(Dependency::Core) => Some(Item::Core),
            Some(Dependency::Read(other)) => Some(Item::Module(Site(*other, CRATE_ROOT))),
            Some(Dependency::Unrelated) => Some(Item::Unrelated),
            None if name == "self" => Some(Item::Module(Site(id, CRATE_ROOT))),
            None => ["std", "core", "alloc"].contains(&name).then_some(Item::Unrelated),
        }
    }

    fn first_segment(&mut self, Site(id, scope): Site, name: &str, wanted: Wanted) -> Option<Item> {
        let outline = &self.crates[id.0].outline;
        let module = outline.module_of(scope);
        match name {
            "crate" => return Some(Item::Module(Site(id, CRATE_ROOT))),
            "self" => return Some(Item::Module(Site(id, module))),
            "super" => return Some(Item::Module(Site(id, outline.module_above(scope)?))),
            _ => {}
        }
        for scope in outline.outwards(scope).take_while(|&scope| scope != module).chain([module]) {
            let found = self.member(Item::Module(Site(id, scope)), name, wanted, &mut Vec::new(), &mut HashSet::new());
            if found.is_some() || wanted == Wanted::Part && self.bindings(Site(id, scope), Some(name)).next().is_some()
            {
                return found;
            }
        }
        if wanted == Wanted::Module {
            return self.other_crate(id, name);
        }
        let with_macros = outline.macro_crates.iter().filter_map(|other| self.other_crate(id, other));
        let mut with_macros = Vec::from_iter(with_macros.filter(|other| *other != Item::Unrelated)).into_iter();
        with_macros.find_map(|other| self.member(other, name, wanted, &mut Vec::new(), &mut HashSet::new()))
    }

    fn bindings<'n>(
        &self,
        site: Site,
        name: Option<&'n str>,
    ) -> impl Iterator<Item = (usize, &'c Binding)> + use<'c, 'n> {
        let all = &self.crates[site.0.0].outline.scopes[site.1.0].bindings;
        all.iter().enumerate().filter(move |(_, binding)| binding.name.as_deref() == name)
    }

    /// `importers` have the globs that have led here, and get only what all of them can see.
    fn member(
        &mut self,
        module: Item,
        name: &str,
        wanted: Wanted,
        importers: &mut Vec<Site>,
        seen: &mut HashSet<Site>,
    ) -> Option<Item> {
        let site = match module {
            Item::Module(site) if !importers.contains(&site) => site,
            Item::Core if name == "fsm" => return (wanted == Wanted::Macro).then_some(Item::TheMacro),
            Item::Core | Item::Unrelated => return importers.is_empty().then_some(Item::Unrelated),
            _ => return None,
        };
        for (index, binding) in self.bindings(site, Some(name)) {
            if let Some(item) =
                self.meaning(site, index, binding, wanted).filter(|&it| wanted != Wanted::Part || it != Item::Unrelated)
            {
                self.doubt = self.doubt.take().or(binding.doubt.clone());
                return self.is_visible(site, binding, importers).then_some(item);
            }
        }
        // The import may be of a part that a macro makes, which would hide those of the globs.
        if wanted == Wanted::Part && self.bindings(site, Some(name)).next().is_some() {
            return None;
        }
        for (index, binding) in self.bindings(site, None) {
            let Some(&source) = self.globs.0.get(&(site, index)) else { continue };
            if !self.is_visible(site, binding, importers) || matches!(source, Item::Module(it) if !seen.insert(it)) {
                continue;
            }
            importers.push(site);
            let item = self.member(source, name, wanted, importers, seen);
            importers.pop();
            if item.is_some() {
                self.doubt = self.doubt.take().or(binding.doubt.clone());
                return item;
            }
        }
        None
    }

    fn is_visible(&self, site: Site, binding: &Binding, importers: &[Site]) -> bool {
        let outline = &self.crates[site.0.0].outline;
        let lies_in =
            |importer: &Site, module| importer.0 == site.0 && outline.outwards(importer.1).any(|it| it == module);
        binding.within.is_none_or(|module| importers.iter().all(|importer| lies_in(importer, module)))
    }

    fn meaning(&mut self, site: Site, index: usize, binding: &Binding, wanted: Wanted) -> Option<Item> {
        match (&binding.meaning, wanted) {
            (Meaning::Module(scope), Wanted::Module) => Some(Item::Module(Site(site.0, *scope))),
            (Meaning::Part(call), Wanted::Part) => Some(Item::Part(CallId(site.0, *call))),
            (Meaning::Macro, Wanted::Macro) => Some(Item::OtherMacro),
            (Meaning::Import(path), _) if self.following.insert((site, index, wanted)) => {
                let item = self.path(site, path, wanted);
                self.following.remove(&(site, index, wanted));
                item.filter(|item| wanted == Wanted::Module || !matches!(item, Item::Module(_) | Item::Core))
            }
            _ => None,
        }
    }
}
