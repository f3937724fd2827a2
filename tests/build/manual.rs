//! Makes a doctest of every Rust example in the READMEs and the manual.

use std::fmt::Write;
use std::path::Path;

pub fn doctests() -> String {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    println!("cargo::rerun-if-changed=../docs");
    let pages = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut modules = String::new();
    for page in pages.chain([root.join("README.md")]).filter(|path| path.extension().is_some_and(|it| it == "md")) {
        let name = page.file_stem().unwrap().to_str().unwrap().replace('-', "_").to_lowercase();
        // Bevy is too heavy for this package, so `examples/bevy` tests its own page.
        if name != "bevy" {
            writeln!(modules, "#[doc = include_str!({page:?})] mod page_{name} {{}}").unwrap();
        }
    }
    writeln!(modules, "#[doc = include_str!({:?})] mod packaged_readme {{}}", root.join("fsm-core/README.md")).unwrap();
    modules
}
