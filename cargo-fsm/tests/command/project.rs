//! A project in a temporary folder.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

pub const DOOR: &str = "fsm_core::fsm! {
    /// It shuts by itself.
    pub machine Door;
    states Closed, Open;

    Closed + Push => Open;
    Open + after(3s) => Closed;
}
";

pub struct Project(TempDir);

pub struct Outcome {
    pub code: i32,
    pub out: String,
    pub errors: String,
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

impl Project {
    /// Each file follows a line `--- path`. `CORE` stands for the path of `fsm-core`.
    pub fn of(files: &str) -> Self {
        let project = Self(tempfile::Builder::new().prefix("fsm test ").tempdir().unwrap());
        for (path, text) in format!("\n{files}").split("\n--- ").filter_map(|file| file.split_once('\n')) {
            project.write(
                path,
                format!("{}\n", text.trim_end()).replace("CORE", &format!("{:?}", repository().join("fsm-core"))),
            );
        }
        // With this, cargo needs no network.
        fs::copy(repository().join("Cargo.lock"), project.path("Cargo.lock")).unwrap();
        project
    }

    /// The package `game`.
    pub fn with_library(text: &str) -> Self {
        let manifest = "[package]\nname = \"game\"\nedition = \"2024\"\n[dependencies]\nfsm-core = { path = CORE }";
        let project = Self::of(&format!("--- Cargo.toml\n{manifest}"));
        project.write("src/lib.rs", text);
        project
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(path)
    }

    pub fn write(&self, path: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn names_in(&self, folder: &str) -> Vec<String> {
        let entries = self.path(folder).read_dir().unwrap();
        let mut names = Vec::from_iter(entries.map(|it| it.unwrap().file_name().into_string().unwrap()));
        names.sort();
        names
    }

    fn run(&self, mut command: Command, arguments: &str, folder: &str, input: &str) -> Outcome {
        command.args(shlex::split(arguments).unwrap()).current_dir(self.path(folder)).env("CARGO_NET_OFFLINE", "true");
        // Tests run side by side, and cargo would say that it waits for another.
        command.env("CARGO_TERM_QUIET", "true");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome { code: output.status.code().unwrap(), out, errors }
    }

    pub fn fsm_in(&self, folder: &str, arguments: &str, input: &str) -> Outcome {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-fsm"));
        command.env_remove("CARGO_TARGET_DIR");
        self.run(command, &format!("fsm {arguments}"), folder, input)
    }

    pub fn fsm(&self, arguments: &str) -> Outcome {
        self.fsm_in("", arguments, "")
    }

    /// All projects build in one folder, so the macro is built once.
    pub fn cargo(&self, arguments: &str) -> Outcome {
        let mut command = Command::new(env!("CARGO"));
        command.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("projects"));
        command.env("CARGO_PROFILE_DEV_DEBUG", "false").env("CARGO_INCREMENTAL", "0");
        self.run(command, arguments, "", "")
    }
}

impl Outcome {
    /// Its output.
    #[track_caller]
    pub fn passed(self) -> String {
        assert_eq!(self.code, 0, "{}{}", self.out, self.errors);
        self.out
    }

    #[track_caller]
    pub fn failed_with(self, pieces: &[&str]) -> Self {
        assert_eq!(self.code, 1, "{}{}", self.out, self.errors);
        self.said(pieces)
    }

    #[track_caller]
    pub fn said(self, pieces: &[&str]) -> Self {
        pieces.iter().for_each(|piece| assert!(self.errors.contains(piece), "no {piece:?} in:\n{}", self.errors));
        self
    }
}
