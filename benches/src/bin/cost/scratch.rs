//! A throwaway library with one dependency, and what cargo spends on it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use wait4::Wait4;

pub const BENCHES: &str = env!("CARGO_MANIFEST_DIR");

/// As a dependency, `fsm-core` at this commit.
pub const RELEASE: &str = "606f33b";

/// A folder with the files of `commit`.
fn checked_out(commit: &str) -> PathBuf {
    let folder = Path::new(BENCHES).join("target/releases").join(commit);
    if !folder.exists() {
        fs::create_dir_all(&folder).unwrap();
        let unpack = format!("git -C .. archive {commit} | tar -xC target/releases/{commit}");
        assert!(Command::new("sh").args(["-c", &unpack]).current_dir(BENCHES).status().unwrap().success());
    }
    folder
}

pub struct Scratch {
    pub folder: PathBuf,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Spent {
    pub cpu_seconds: f64,
    pub peak_megabytes: f64,
}

fn cargo() -> Command {
    let mut cargo = Command::new("cargo");
    cargo.env("CARGO_INCREMENTAL", "0");
    cargo
}

impl Scratch {
    /// `dependency` gets the version that the speed races use.
    pub fn new(dependency: &str) -> Self {
        let folder = Path::new(BENCHES).join("target/scratch").join(dependency);
        let line = match dependency {
            "match" => String::new(),
            "fsm-core" => format!("fsm-core = {{ path = {:?} }}", Path::new(BENCHES).join("../fsm-core")),
            RELEASE => format!("fsm-core = {{ path = {:?} }}", checked_out(RELEASE).join("fsm-core")),
            "stateforward-sml" => "sml = { package = \"stateforward-sml\", version = \"*\" }".to_owned(),
            peer => format!("{peer} = \"*\""),
        };
        let manifest =
            format!("[package]\nname = \"scratch\"\nedition = \"2024\"\n[workspace]\n[dependencies]\n{line}");
        fs::create_dir_all(folder.join("src")).unwrap();
        fs::write(folder.join("Cargo.toml"), manifest).unwrap();
        fs::copy(Path::new(BENCHES).join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();
        Self { folder }
    }

    pub fn cargo(&self, arguments: &[&str], source: &str) -> Spent {
        self.run(cargo(), arguments, source)
    }

    /// The cost of going from `before` to `after` with rustc's incremental cache, as in daily work.
    pub fn edit(&self, arguments: &[&str], [before, after]: [&str; 2]) -> Spent {
        self.run(Command::new("cargo"), arguments, before);
        self.run(Command::new("cargo"), arguments, after)
    }

    /// The seconds that rust-analyzer takes to expand the macros of `source` and its dependencies.
    pub fn expansion_in_editor(&self, source: &str) -> f64 {
        self.cargo(&["check"], source);
        let skipped =
            ["inference", "lowering", "mir-stats", "data-layout", "const-eval"].map(|it| format!("--skip-{it}"));
        let mut analyzer = Command::new("rust-analyzer");
        analyzer.args(["analysis-stats", "."]).args(skipped).current_dir(&self.folder);
        let log = String::from_utf8(analyzer.output().expect("rust-analyzer is installed").stderr).unwrap();
        let time = log.lines().find_map(|line| line.strip_prefix("Item Collection:")?.split(',').next());
        let time = time.expect("it times that step").trim();
        let (number, unit) = time.strip_suffix("ms").map_or((time.trim_end_matches('s'), 1.0), |it| (it, 1e-3));
        number.parse::<f64>().unwrap() * unit
    }

    fn run(&self, mut cargo: Command, arguments: &[&str], source: &str) -> Spent {
        fs::write(self.folder.join("src/lib.rs"), format!("#![allow(warnings)]\n{source}")).unwrap();
        cargo.arg("--quiet").args(arguments).current_dir(&self.folder);
        let ended = cargo.env("CARGO_TARGET_DIR", "target").spawn().unwrap().wait4().unwrap();
        assert!(ended.status.success(), "cargo failed in {}", self.folder.display());
        Spent {
            cpu_seconds: (ended.rusage.utime + ended.rusage.stime).as_secs_f64(),
            peak_megabytes: ended.rusage.maxrss as f64 / 1e6,
        }
    }

    /// The cost of `source` alone, with the dependency already built.
    pub fn rebuild(&self, arguments: &[&str], source: &str) -> Spent {
        self.cargo(arguments, "");
        self.cargo(arguments, source)
    }

    /// The instructions that rustc runs to check `source`, which other load does not change. Needs Valgrind.
    pub fn instructions_to_check(&self, source: &str) -> f64 {
        let (mut cargo, file) = (cargo(), self.folder.join("target/counts"));
        cargo.env("RUSTC_WORKSPACE_WRAPPER", Path::new(BENCHES).join("count-instructions.sh")).env("COUNTS", &file);
        self.run(cargo, &["check"], source);
        let counts = fs::read_to_string(file).unwrap();
        counts.lines().find_map(|line| line.strip_prefix("summary: ")?.parse().ok()).expect("it ends with a total")
    }
}
