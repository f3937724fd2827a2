//! What the source of one crate has that bears on its tables.

use std::rc::Rc;

use proc_macro2::{Ident, TokenStream};
use syn::ext::IdentExt;

use crate::cargo::Doubt;
use crate::shell::Message;
use crate::source::{Place, SourceFile};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ScopeId(pub usize);

pub const CRATE_ROOT: ScopeId = ScopeId(0);

#[derive(Default)]
pub struct Outline {
    pub scopes: Vec<Scope>,
    pub calls: Vec<Call>,
    pub definitions: Vec<Definition>,
    /// The name that each `extern crate` in the root has, and the one that it gives.
    pub extern_crates: Vec<(String, String)>,
    /// The crates with `#[macro_use]`.
    pub macro_crates: Vec<String>,
    pub files: Vec<Rc<SourceFile>>,
    /// What could not be read.
    pub messages: Vec<Message>,
}

/// A module or a block.
#[derive(Default)]
pub struct Scope {
    pub parent: Option<ScopeId>,
    pub is_block: bool,
    pub bindings: Vec<Binding>,
}

pub struct Binding {
    /// `None` for a glob.
    pub name: Option<String>,
    pub meaning: Meaning,
    /// The module within which it is visible, unless it is public.
    pub within: Option<ScopeId>,
    pub doubt: Option<Doubt>,
}

pub enum Meaning {
    Module(ScopeId),
    Import(Path),
    /// By its place among the calls.
    Part(usize),
    /// A `macro_rules!`.
    Macro,
}

#[derive(Clone, Default)]
pub struct Path {
    pub is_global: bool,
    pub segments: Vec<String>,
}

/// A call of any macro.
pub struct Call {
    pub path: Path,
    pub tokens: TokenStream,
    pub place: Place,
    pub scope: ScopeId,
    /// The modules and functions around it.
    pub owners: Rc<[String]>,
    /// Whether a `macro_rules!` above it has its name.
    pub is_textual: bool,
    pub doubt: Option<Doubt>,
}

/// A `macro_rules!`.
pub struct Definition {
    pub name: String,
    pub tokens: TokenStream,
}

pub fn plain(name: &Ident) -> String {
    name.unraw().to_string()
}

impl Path {
    pub fn of(path: &syn::Path) -> Self {
        Self {
            is_global: path.leading_colon.is_some(),
            segments: path.segments.iter().map(|it| plain(&it.ident)).collect(),
        }
    }

    pub fn parse(tokens: TokenStream) -> Self {
        syn::parse2(tokens).map(|path| Self::of(&path)).unwrap_or_default()
    }

    pub fn text(&self) -> String {
        format!("{}{}", if self.is_global { "::" } else { "" }, self.segments.join("::"))
    }

    pub fn last(&self) -> &str {
        self.segments.last().map_or("", String::as_str)
    }
}

impl Outline {
    /// `scope` and those around it.
    pub fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |scope| self.scopes[scope.0].parent)
    }

    pub fn module_of(&self, scope: ScopeId) -> ScopeId {
        self.outwards(scope).find(|scope| !self.scopes[scope.0].is_block).unwrap_or(CRATE_ROOT)
    }

    pub fn module_above(&self, scope: ScopeId) -> Option<ScopeId> {
        self.scopes[self.module_of(scope).0].parent.map(|parent| self.module_of(parent))
    }

    /// What `Binding::within` is for an item in `scope`.
    pub fn reach_of(&self, visibility: &syn::Visibility, scope: ScopeId) -> Option<ScopeId> {
        match visibility {
            syn::Visibility::Public(_) => None,
            syn::Visibility::Inherited => Some(self.module_of(scope)),
            // The path leads to a module around the item, so its depth is enough.
            syn::Visibility::Restricted(to) => {
                let mut modules = Vec::from_iter(self.outwards(scope).filter(|it| !self.scopes[it.0].is_block));
                modules.reverse();
                let depth = Path::of(&to.path).segments.iter().fold(modules.len() - 1, |depth, name| match &**name {
                    "crate" => 0,
                    "self" => depth,
                    "super" => depth.saturating_sub(1),
                    _ => depth + 1,
                });
                Some(modules.get(depth).copied().unwrap_or(CRATE_ROOT))
            }
        }
    }
}
