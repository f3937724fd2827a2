//! The compiler's files import each other as `docs/architecture.md` says: from earlier stages, and in no ring.

use std::collections::{BTreeMap, BTreeSet};

use fsm_tests::repository;
use syn::visit::{self, Visit};

/// Each may import from those before it.
const ORDER: &str = "ordered lean limits spelling escape findings layout rust syntax expand model lower analyse prove \
    check diagram emit::common emit::docs emit::observe emit::machine emit::part emit::typed emit::serde emit \
    pipeline views tool";

type Module = Vec<String>;

/// Every path in a file outside its tests. A `mod` line counts as one.
#[derive(Default)]
struct Paths(Vec<Module>, Module);

impl Visit<'_> for Paths {
    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        self.0.extend(module.content.is_none().then(|| vec![module.ident.to_string()]).filter(|it| it[0] != "tests"));
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_use_path(&mut self, path: &syn::UsePath) {
        self.1.push(path.ident.to_string());
        visit::visit_use_path(self, path);
        self.1.pop();
    }

    fn visit_use_name(&mut self, name: &syn::UseName) {
        self.0.push([&self.1[..], &[name.ident.to_string()]].concat());
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let segments: Module = path.segments.iter().map(|segment| segment.ident.to_string()).collect();
        self.0.extend(["crate", "super"].contains(&&*segments[0]).then_some(segments));
        visit::visit_path(self, path);
    }
}

fn imports() -> BTreeMap<Module, BTreeSet<Module>> {
    let (root, mut paths) = (repository().join("fsm-macros/compiler/src"), BTreeMap::new());
    for file in walkdir::WalkDir::new(&root).into_iter().map(Result::unwrap).filter(|it| it.file_type().is_file()) {
        let stem = file.path().strip_prefix(&root).unwrap().with_extension("");
        let mut module: Module = stem.iter().map(|part| part.to_str().unwrap().to_owned()).collect();
        module.pop_if(|last| last == "mod" || last == "lib");
        let mut found = Paths::default();
        found.visit_file(&syn::parse_file(&std::fs::read_to_string(file.path()).unwrap()).unwrap());
        paths.insert(module, found.0);
    }
    paths.retain(|module, _| module.last().is_none_or(|last| last != "tests" && last != "testing"));
    let resolve = |from: &Module, path: &Module| {
        let mut module = from.clone();
        for segment in path {
            match segment.as_str() {
                "crate" => module.clear(),
                "super" => _ = module.pop(),
                _ if paths.contains_key(&[&module[..], std::slice::from_ref(segment)].concat()) => {
                    module.push(segment.clone())
                }
                _ => break,
            }
        }
        Some(module).filter(|module| module != from)
    };
    paths
        .iter()
        .map(|(from, found)| (from.clone(), found.iter().filter_map(|it| resolve(from, it)).collect()))
        .collect()
}

#[test]
fn a_stage_imports_only_from_earlier_ones() {
    let stage = |module: &Module| {
        let position = ORDER.split(' ').position(|it| (module.join("::") + "::").starts_with(&format!("{it}::")));
        position.unwrap_or_else(|| panic!("{module:?} has no place in the order"))
    };
    for (from, imported) in imports().iter().filter(|(from, _)| !from.is_empty()) {
        imported.iter().for_each(|to| assert!(stage(to) <= stage(from), "{from:?} imports {to:?}"));
    }
}

#[test]
fn no_files_import_each_other_in_a_ring() {
    let mut left = imports();
    assert!(left[&vec!["pipeline".to_owned()]].len() > 5);
    let is_end = |module: &Module, left: &BTreeMap<Module, BTreeSet<Module>>| {
        !left[module].iter().any(|to| left.contains_key(to)) || !left.values().any(|imported| imported.contains(module))
    };
    while let Some(end) = left.keys().find(|module| is_end(module, &left)).cloned() {
        left.remove(&end);
    }
    assert!(left.is_empty(), "these are in rings: {:?}", left.keys());
}
