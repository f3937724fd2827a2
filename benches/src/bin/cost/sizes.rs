//! Bytes of machine code, and of each example's machine.

use std::fs;
use std::path::Path;
use std::process::Command;

use fsm_benches::dialects::{Dialect, NAMES};
use fsm_benches::graph::Graph;
use object::{Object, ObjectSection, SectionKind};

use crate::scratch::{BENCHES, Scratch};

const TYPED_CHAIN: &str = "
    fsm_core::fsm! { pub machine; states Idle, SkillA, SkillB;
        Idle + ButtonA => SkillA; SkillA + ButtonA => SkillB; * + Timeout => Idle }
    #[inline(never)]
    pub fn chain(idle: machine::Idle<&mut Machine>) { idle.button_a().button_a().timeout().button_a(); }";

pub fn report() {
    println!("\n| Code and constants, in bytes | {} |\n|{}", NAMES.join(" | "), " --- |".repeat(NAMES.len() + 1));
    for (title, graph) in [("4 states", Graph::combo(None)), ("32 states × 16 events", Graph::medium())] {
        let sizes = NAMES.map(|name| code_size(name, &graph).to_string());
        println!("| {title} | {} |", sizes.join(" | "));
    }
    println!("\nFour typed calls in a row:\n{}", typed_chain().join("\n"));
    println!("\n| Example | Machine | Bytes |\n| --- | --- | --- |");
    example_sizes();
}

fn emitted(name: &str, kind: &str, source: &str) -> Vec<u8> {
    let (scratch, emit) = (Scratch::new(name), format!("--emit={kind}=target/emitted"));
    scratch.cargo(&["rustc", "--release", "--", "-Ccodegen-units=1", &emit], source);
    fs::read(scratch.folder.join("target/emitted")).unwrap()
}

/// Only the sections that `step` reaches, as a linker would keep them.
fn code_size(name: &str, graph: &Graph) -> u64 {
    let bytes = emitted(name, "obj", &Dialect::of(name, graph).library());
    let file = object::File::parse(&*bytes).unwrap();
    let step = file.sections().find(|it| it.kind() == SectionKind::Text && it.name().unwrap().contains("scratch4step"));
    let (mut kept, mut next) = (vec![step.expect("ELF has a section for each function").index()], 0);
    while let Some(&index) = kept.get(next) {
        for (_, relocation) in file.section_by_index(index).unwrap().relocations() {
            if let object::RelocationTarget::Symbol(symbol) = relocation.target() {
                let section = object::ObjectSymbol::section_index(&file.symbol_by_index(symbol).unwrap());
                kept.extend(section.filter(|section| !kept.contains(section)));
            }
        }
        next += 1;
    }
    kept.into_iter().map(|index| file.section_by_index(index).unwrap().size()).sum()
}

fn typed_chain() -> Vec<String> {
    let assembly = String::from_utf8(emitted("fsm-core", "asm", TYPED_CHAIN)).unwrap();
    let from_label = assembly.lines().skip_while(|line| !(line.contains("chain") && line.ends_with(':'))).skip(1);
    let body = from_label.take_while(|line| !line.contains("cfi_endproc"));
    body.filter(|line| !line.trim_start().starts_with('.')).map(str::to_owned).collect()
}

/// The machines in the examples' programs are private, so rustc itself is asked.
fn example_sizes() {
    let examples = Path::new(BENCHES).join("../examples");
    let mut files = Vec::from_iter(
        ["src", "src/bin"]
            .into_iter()
            .flat_map(|it| examples.join(it).read_dir().unwrap())
            .map(|it| it.unwrap().path()),
    );
    files.sort_by_key(|path| path.file_name().map(ToOwned::to_owned));
    for path in files.iter().filter(|path| path.is_file()) {
        let (source, example) = (fs::read_to_string(path).unwrap(), path.file_stem().unwrap().to_str().unwrap());
        let declared =
            source.lines().map(|line| line.trim_start().trim_start_matches("pub ").trim_start_matches("async "));
        let Some(machine) =
            declared.filter_map(|line| line.strip_prefix("machine ")?.split(['(', ';', '<']).next()).next()
        else {
            continue;
        };
        let target =
            if path.parent().unwrap().ends_with("bin") { format!("--bin={example}") } else { "--lib".to_owned() };
        let mut cargo = Command::new("cargo");
        cargo.args([
            "rustc",
            "--quiet",
            "--features=sqlite,tokio",
            "--target-dir=../benches/target/scratch/examples",
            &target,
        ]);
        // A fresh setting makes cargo run rustc again.
        cargo.args(["--", "-Zprint-type-sizes", &format!("-Cmetadata={example}{}", std::process::id())]);
        let output =
            String::from_utf8(cargo.current_dir(&examples).env("RUSTC_BOOTSTRAP", "1").output().unwrap().stdout)
                .unwrap();
        let size = output.lines().find_map(|line| {
            let (ty, size) = line.strip_prefix("print-type-size type: `")?.split_once("`: ")?;
            (ty.trim_start_matches(example).trim_start_matches("::") == machine).then(|| size.split(' ').next())?
        });
        println!("| `{example}` | `{machine}` | {} |", size.expect("rustc prints the size of every type in use"));
    }
}
