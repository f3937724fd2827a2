//! Whether a `cfg` holds.

use std::collections::BTreeSet;
use std::process::Command;
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use cargo_config2::Config;
use cargo_metadata::cargo_platform::{Cfg, CfgExpr};
use cargo_metadata::{Package, Target};
use proc_macro2::TokenStream;

use super::profile::Profile;
use super::workspace::Workspace;
use crate::cli::Build;

/// Rust's tools set these and the `target_…`, so no build script does.
const WELL_KNOWN: &str = "clippy debug_assertions doc docsrs doctest fuzzing miri panic proc_macro rustfmt \
    test unix windows";

/// Why a condition cannot be settled.
#[derive(Clone)]
pub struct Doubt(pub String);

pub struct Platform {
    pub triple: String,
    config: Config,
    rustflags: Vec<String>,
}

/// Those of one crate, or those that all share.
#[derive(Clone)]
pub struct Conditions {
    set: BTreeSet<Cfg>,
    /// The names that `--cfg` has decided.
    given: Rc<BTreeSet<String>>,
    /// Unless a flag has decided `debug_assertions`.
    profile: Option<Rc<Profile>>,
    /// If the package has a build script: the features that its manifest declares.
    scripted: Option<BTreeSet<String>>,
}

fn name_of(cfg: &Cfg) -> &str {
    let (Cfg::Name(name) | Cfg::KeyPair(name, _)) = cfg;
    name.as_str()
}

fn known(text: &str) -> Cfg {
    text.parse().expect("it is a condition")
}

impl Platform {
    pub fn of(build: &Build) -> Result<Self> {
        let config = Config::load()?;
        let target = config.build_target_for_config(&build.target)?.into_iter().next().context("there is no target")?;
        let rustflags = config.rustflags(&target)?.map(|it| it.flags).unwrap_or_default();
        let triple = config.build_target_for_cli(&build.target)?.into_iter().next();
        Ok(Self { triple: triple.unwrap_or_else(|| target.triple().to_owned()), config, rustflags })
    }

    pub fn conditions(&self, workspace: &Workspace, build: &Build) -> Result<Conditions> {
        let profile = Profile::of(workspace, build.release)?;
        let mut rustc = Command::from(self.config.rustc());
        rustc.args(["--print=cfg", "--target", &self.triple]);
        rustc.args(profile.panic().map(|strategy| format!("-Cpanic={strategy}")));
        let output = rustc.args(&self.rustflags).output().context("cannot run rustc")?;
        ensure!(output.status.success(), "rustc has failed: {}", String::from_utf8_lossy(&output.stderr).trim());
        let mut set: BTreeSet<Cfg> =
            String::from_utf8_lossy(&output.stdout).lines().filter_map(|line| line.parse().ok()).collect();
        let mut given: BTreeSet<String> = set.iter().map(|cfg| name_of(cfg).to_owned()).collect();
        for spec in &build.cfg {
            let (cfg, holds) = match spec.parse() {
                Ok(CfgExpr::Not(inner)) => (Ok(*inner), false),
                other => (other, true),
            };
            let Ok(CfgExpr::Value(cfg)) = cfg else {
                bail!("`--cfg {spec}` is no condition; write `name`, 'name=\"value\"' or 'not(name)'");
            };
            given.insert(name_of(&cfg).to_owned());
            _ = if holds { set.insert(cfg) } else { set.remove(&cfg) };
        }
        let flags = self.rustflags.iter().chain(&build.cfg).map(|flag| flag.replace('-', "_"));
        let is_decided = flags.into_iter().any(|flag| flag.contains("debug_assertions"));
        Ok(Conditions { set, given: given.into(), profile: (!is_decided).then(|| profile.into()), scripted: None })
    }
}

impl Conditions {
    pub fn for_crate(&self, package: &Package, target: &Target, features: &BTreeSet<String>, is_member: bool) -> Self {
        let mut set = self.set.clone();
        set.extend(features.iter().map(|feature| known(&format!("feature = \"{feature}\""))));
        set.extend((target.is_test() || target.is_bench()).then(|| known("test")));
        set.extend(target.is_proc_macro().then(|| known("proc_macro")));
        if let Some(profile) = &self.profile {
            set.remove(&known("debug_assertions"));
            set.extend(profile.has_debug_assertions(package, target, is_member).then(|| known("debug_assertions")));
        }
        let has_script = !target.is_custom_build() && package.targets.iter().any(Target::is_custom_build);
        Self { set, scripted: has_script.then(|| package.features.keys().cloned().collect()), ..self.clone() }
    }

    /// As in `cargo test`, a dependency is never built with `test`.
    pub fn make_dependency(&mut self) {
        self.set.remove(&known("test"));
    }

    pub fn holds(&self, condition: &TokenStream) -> Result<bool, Doubt> {
        let text = condition.to_string();
        let parsed = text.trim_end_matches([',', ' ']).replace(", )", ")").replace(",)", ")").parse();
        self.value(&parsed.map_err(|_| Doubt(format!("`{text}` cannot be read as a condition")))?)
    }

    fn value(&self, condition: &CfgExpr) -> Result<bool, Doubt> {
        // One member with the value `decisive` settles a list, whatever is in doubt about the others.
        let list = |members: &[CfgExpr], decisive: bool| {
            let values: Vec<_> = members.iter().map(|member| self.value(member)).collect();
            let is_settled = values.iter().flatten().any(|&value| value == decisive);
            if is_settled { Ok(decisive) } else { values.into_iter().find(Result::is_err).unwrap_or(Ok(!decisive)) }
        };
        match condition {
            CfgExpr::True => Ok(true),
            CfgExpr::False => Ok(false),
            CfgExpr::Not(inner) => self.value(inner).map(|holds| !holds),
            CfgExpr::All(members) => list(members, false),
            CfgExpr::Any(members) => list(members, true),
            CfgExpr::Value(cfg) if self.is_up_to_build_script(cfg) => Err(Doubt(format!(
                "the package's build script may set `{cfg}`\nhelp: give `--cfg '{cfg}'` or `--cfg 'not({cfg})'`"
            ))),
            CfgExpr::Value(cfg) => Ok(self.set.contains(cfg)),
        }
    }

    fn is_up_to_build_script(&self, cfg: &Cfg) -> bool {
        let (Some(features), name) = (&self.scripted, name_of(cfg)) else { return false };
        let is_known = match cfg {
            Cfg::KeyPair(_, feature) if name == "feature" => features.contains(feature),
            _ => name.starts_with("target_") || WELL_KNOWN.split(' ').any(|known| known == name),
        };
        !is_known && !self.given.contains(name)
    }
}
