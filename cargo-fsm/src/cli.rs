//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

#[derive(Parser)]
#[command(name = "cargo", bin_name = "cargo", styles = clap_cargo::style::CLAP_STYLING)]
pub enum Cargo {
    Fsm(Fsm),
}

/// Format, export and document fsm! tables
#[derive(Args)]
#[command(version, display_name = "cargo-fsm")]
pub struct Fsm {
    #[command(subcommand)]
    pub command: Command,
    /// Print no progress
    #[arg(short, long, global = true, conflicts_with = "verbose", display_order = 100)]
    pub quiet: bool,
    /// Name each file or table as it is worked on
    #[arg(short, long, global = true, display_order = 100)]
    pub verbose: bool,
    #[command(flatten)]
    pub build: Build,
}

#[derive(Subcommand)]
pub enum Command {
    /// Format every table in place
    Fmt(Fmt),
    /// List the machines and parts
    List,
    /// Write a machine's diagram or table
    Export(Export),
    /// Bring the marked blocks of Markdown files up to date
    Sync(Sync),
    /// Build a handbook in which each machine can be played
    Doc(Doc),
}

#[derive(Args)]
pub struct Fmt {
    /// Write nothing; print a diff, and fail if there is one
    #[arg(long)]
    pub check: bool,
    /// Format standard input to standard output; a FILE says where it belongs
    #[arg(long)]
    pub stdin: bool,
    /// With --stdin, run rustfmt on the whole text first
    #[arg(long, requires = "stdin", conflicts_with = "check")]
    pub rustfmt: bool,
    /// Only these files, in place of whole packages
    #[arg(conflicts_with_all = ["packages", "all"])]
    pub files: Vec<PathBuf>,
}

#[derive(Args)]
pub struct Export {
    /// A name from `cargo fsm list`, the end of one, or FILE:LINE
    pub name: String,
    /// What to write [default: by the extension of --out]
    #[arg(long, required_unless_present = "out")]
    pub format: Option<Format>,
    /// Write this file, in place of standard output
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Svg,
    Mermaid,
    Dot,
    Markdown,
    Json,
}

#[derive(Args)]
pub struct Sync {
    /// Write nothing; print a diff, and fail if there is one
    #[arg(long)]
    pub check: bool,
    /// Only these files, in place of all Markdown files of the packages
    pub files: Vec<PathBuf>,
}

#[derive(Args)]
pub struct Doc {
    /// Where to write it [default: target/fsm-doc]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Open it in a browser
    #[arg(long)]
    pub open: bool,
}

/// Which tables are meant.
#[derive(Args, Default)]
#[command(next_help_heading = "Which tables")]
pub struct Build {
    /// Only this package; may be repeated
    #[arg(short, long = "package", value_name = "NAME", global = true)]
    pub packages: Vec<String>,
    /// Every package of the workspace, and their dependencies that have a path
    #[arg(long, global = true, alias = "workspace", conflicts_with = "packages")]
    pub all: bool,
    /// The Cargo.toml to start from
    #[arg(long, value_name = "PATH", global = true)]
    pub manifest_path: Option<PathBuf>,
    /// Features to turn on, divided by commas or spaces
    #[arg(short = 'F', long, global = true)]
    pub features: Vec<String>,
    /// Turn every feature on
    #[arg(long, global = true)]
    pub all_features: bool,
    /// Do not turn the default features on
    #[arg(long, global = true)]
    pub no_default_features: bool,
    /// Set a condition: `test`, `cheats`, 'mode="demo"' or 'not(cheats)'; may be repeated
    #[arg(long, value_name = "SPEC", global = true)]
    pub cfg: Vec<String>,
    /// Take the conditions of a release build
    #[arg(short, long, global = true)]
    pub release: bool,
    /// Take the conditions of this platform
    #[arg(long, value_name = "TRIPLE", global = true)]
    pub target: Option<String>,
    /// Fail if Cargo.lock would change
    #[arg(long, global = true)]
    pub locked: bool,
    /// Keep cargo off the network
    #[arg(long, global = true)]
    pub offline: bool,
}
