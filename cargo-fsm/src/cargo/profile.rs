//! The settings of cargo's profiles that a `cfg` can see. No stable command of cargo gives them.

use anyhow::{Context, Result};
use cargo_metadata::{Package, Target};
use toml::{Table, Value};

use super::workspace::Workspace;

pub struct Profile {
    is_release: bool,
    /// Cargo's config files, nearest first, and then the manifest.
    layers: Vec<Table>,
}

impl Profile {
    pub fn of(workspace: &Workspace, is_release: bool) -> Result<Self> {
        let paths = cargo_config2::Walk::new(&std::env::current_dir()?).collect::<Vec<_>>();
        let layers = paths.into_iter().chain([workspace.root().join("Cargo.toml")]).map(|path| {
            std::fs::read_to_string(&path)?.parse().with_context(|| format!("cannot read {}", path.display()))
        });
        Ok(Self { is_release, layers: layers.collect::<Result<_>>()? })
    }

    /// `keys` start below `profile`.
    fn get(&self, keys: &[&str]) -> Option<String> {
        let variable = format!("CARGO_PROFILE_{}", keys.join("_")).to_uppercase().replace('-', "_");
        let in_layer = |layer: &Table| keys.iter().try_fold(layer.get("profile")?, Value::get).map(Value::to_string);
        let value = std::env::var(variable).ok().or_else(|| self.layers.iter().find_map(in_layer))?;
        Some(value.trim_matches(['"', '\'']).to_owned())
    }

    pub fn panic(&self) -> Option<String> {
        self.get(&[if self.is_release { "release" } else { "dev" }, "panic"])
    }

    pub fn has_debug_assertions(&self, package: &Package, target: &Target, is_member: bool) -> bool {
        let profiles: &[&str] = match self.is_release {
            true => &["release"],
            false if target.is_test() => &["test", "dev"],
            false => &["dev"],
        };
        let exact = format!("{}@{}", package.name, package.version);
        let overrides: [(bool, &[&str]); 5] = [
            (true, &["package", &exact]),
            (true, &["package", &package.name]),
            (!is_member, &["package", "*"]),
            (target.is_custom_build() || target.is_proc_macro(), &["build-override"]),
            (true, &[]),
        ];
        let value = overrides.iter().filter(|(applies, _)| *applies).find_map(|(_, keys)| {
            profiles.iter().find_map(|&profile| self.get(&[&[profile], *keys, &["debug-assertions"]].concat()))
        });
        value.map_or(!self.is_release, |value| value == "true")
    }
}
