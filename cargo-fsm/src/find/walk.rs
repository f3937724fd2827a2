//! Reads the modules of one crate, as far as its conditions hold.

use std::path::{Path as FilePath, PathBuf};
use std::rc::Rc;

use anyhow::Result;
use cargo_metadata::{Edition, Package, Target};
use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Attribute, Expr, Meta, Token, UseTree};

use super::files::{Files, Folders};
use super::macros::branches;
use super::outline::{Binding, CRATE_ROOT, Call, Definition, Meaning, Outline, Path, Scope, ScopeId, plain};
use crate::cargo::{Conditions, Doubt};
use crate::shell::Message;
use crate::source::SourceFile;

/// Without `conditions`, it reads what rustfmt would: all that has no `#[rustfmt::skip]`.
pub fn walk(package: &Package, target: &Target, conditions: Option<&Conditions>, files: &mut Files) -> Result<Outline> {
    let (root, package) = (target.src_path.as_std_path(), package.manifest_path.parent().map_or("", |it| it.as_str()));
    let (file, _) = files.parse(root)?;
    let here = Here {
        file,
        path: root.into(),
        folders: Folders::beside(root),
        scope: CRATE_ROOT,
        owners: [].into(),
        is_on: true,
        doubt: None,
    };
    let outline = Outline { scopes: vec![Scope::default()], ..Outline::default() };
    let (imports_from_root, textual, open) = (target.edition == Edition::E2015, Vec::new(), Vec::new());
    let mut walker = Walker { outline, files, package, imports_from_root, conditions, here, textual, open };
    walker.file(root, Folders::beside(root), None);
    Ok(walker.outline)
}

/// What holds for one piece of syntax and all that is in it.
#[derive(Clone)]
struct Here {
    file: Rc<SourceFile>,
    /// As it was reached, which may be through a link.
    path: Rc<FilePath>,
    folders: Folders,
    scope: ScopeId,
    owners: Rc<[String]>,
    is_on: bool,
    doubt: Option<Doubt>,
}

struct Walker<'w> {
    outline: Outline,
    files: &'w mut Files,
    /// Its folder.
    package: &'w str,
    /// As in edition 2015.
    imports_from_root: bool,
    conditions: Option<&'w Conditions>,
    here: Here,
    /// The names of the `macro_rules!` above.
    textual: Vec<String>,
    /// The files that are being read, one within the other.
    open: Vec<PathBuf>,
}

fn string(expression: &Expr) -> Option<String> {
    let Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(text), .. }) = expression else { return None };
    Some(text.value())
}

impl Walker<'_> {
    fn within(&mut self, visit: impl FnOnce(&mut Self)) {
        let outer = self.here.clone();
        visit(self);
        self.here = outer;
    }

    fn warn(&mut self, span: Span, text: String) {
        self.outline.messages.push(Message::warning(self.here.file.place_of(span), text));
    }

    /// What is in doubt is read, and its tables are reported.
    fn holds(&mut self, condition: &TokenStream) -> bool {
        let value = self.conditions.map_or(Ok(true), |conditions| conditions.holds(condition));
        value.map_err(|doubt| self.here.doubt = Some(doubt)).unwrap_or(true)
    }

    /// `meta` itself, or those within a `cfg_attr` that holds. Others than `names` are left out.
    fn unfolded(&mut self, meta: &Meta, names: &[&str]) -> Vec<Meta> {
        let Some(list) = meta.require_list().ok().filter(|list| list.path.is_ident("cfg_attr")) else {
            return Vec::from_iter(names.iter().any(|name| meta.path().is_ident(name)).then(|| meta.clone()));
        };
        let tokens = Vec::from_iter(list.tokens.clone());
        let mut entries = fsm_compiler::rust::tokens::split_at_commas(&tokens).map(|it| it.iter().cloned().collect());
        let condition: TokenStream = entries.next().unwrap_or_default();
        let inner = Vec::from_iter(entries.flat_map(syn::parse2).flat_map(|meta| self.unfolded(&meta, names)));
        if !inner.is_empty() && self.holds(&condition) { inner } else { Vec::new() }
    }

    fn attributes(&mut self, attributes: &[Attribute], name: &str) -> Vec<Meta> {
        attributes.iter().flat_map(|attribute| self.unfolded(&attribute.meta, &[name])).collect()
    }

    /// `naming` is the `mod` or the `include!` that leads to it.
    fn file(&mut self, path: &FilePath, folders: Folders, naming: Option<Span>) {
        let (file, syntax) = match self.files.parse(path) {
            Ok((file, _)) if self.open.contains(&file.path) => {
                return self.warn(naming.unwrap_or(Span::call_site()), format!("{} leads to itself", file.name));
            }
            Ok(parsed) => parsed,
            Err(error) => {
                let place = self.here.file.place_of(naming.unwrap_or(Span::call_site()));
                // rustc needs no file for what is switched off.
                let is_error = path.exists() || self.conditions.is_some() && self.here.doubt.is_none();
                return self.outline.messages.push(Message { is_error, text: format!("{error:#}"), place });
            }
        };
        self.open.push(file.path.clone());
        self.within(|walker| {
            walker.here = Here { file: file.clone(), path: path.into(), folders, ..walker.here.clone() };
            match &*syntax {
                Ok(syntax) => {
                    walker.visit_file(syntax);
                    // With a `#![cfg]` that fails, the module is not there.
                    if let Some(parent) =
                        walker.outline.scopes[walker.here.scope.0].parent.filter(|_| !walker.here.is_on)
                    {
                        let is_it =
                            |it: &Binding| matches!(it.meaning, Meaning::Module(scope) if scope == walker.here.scope);
                        walker.outline.scopes[parent.0].bindings.retain(|binding| !is_it(binding));
                    }
                }
                Err(message) => walker.outline.messages.push(message.clone()),
            }
        });
        self.outline.files.push(file);
        self.open.pop();
    }

    fn open_scope(&mut self, is_block: bool) {
        self.outline.scopes.push(Scope { parent: Some(self.here.scope), is_block, bindings: Vec::new() });
        self.here.scope = ScopeId(self.outline.scopes.len() - 1);
    }

    fn own(&mut self, name: &syn::Ident) {
        self.here.owners = self.here.owners.iter().cloned().chain([plain(name)]).collect();
    }

    fn bind(&mut self, name: Option<String>, meaning: Meaning, visibility: &syn::Visibility) {
        let (within, doubt) = (self.outline.reach_of(visibility, self.here.scope), self.here.doubt.clone());
        self.outline.scopes[self.here.scope.0].bindings.push(Binding { name, meaning, within, doubt });
    }

    fn import(&mut self, tree: &UseTree, mut path: Path, visibility: &syn::Visibility) {
        let (name, rename) = match tree {
            UseTree::Path(step) => {
                if self.imports_from_root && path.segments.is_empty() && step.ident != "self" && step.ident != "super" {
                    path = Path { is_global: false, segments: vec!["crate".to_owned()] };
                }
                path.segments.push(plain(&step.ident));
                return self.import(&step.tree, path, visibility);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|it| self.import(it, path.clone(), visibility));
            }
            UseTree::Glob(_) => return self.bind(None, Meaning::Import(path), visibility),
            UseTree::Name(it) => (&it.ident, None),
            UseTree::Rename(it) => (&it.ident, Some(plain(&it.rename))),
        };
        path.segments.extend((name != "self" || path.segments.is_empty()).then(|| plain(name)));
        self.bind(Some(rename.unwrap_or(path.last().to_owned())), Meaning::Import(path), visibility);
    }

    fn module_files(&mut self, module: &syn::ItemMod, paths: &[String]) {
        let (Folders { by_name, by_attribute }, name) = (self.here.folders.clone(), plain(&module.ident));
        let (flat, nested) = (by_name.join(format!("{name}.rs")), by_name.join(&name).join("mod.rs"));
        let is_for_all_cases = self.conditions.is_none() && module.attrs.iter().all(|it| !it.path().is_ident("path"));
        for path in paths.iter().take(if self.conditions.is_some() { 1 } else { usize::MAX }) {
            let path = by_attribute.join(path);
            self.file(&path, Folders::beside(&path), Some(module.ident.span()));
        }
        if (paths.is_empty() || is_for_all_cases) && nested.exists() {
            self.file(&nested, Folders::beside(&nested), Some(module.ident.span()));
        } else if paths.is_empty() || is_for_all_cases && flat.exists() {
            let folders = Folders { by_name: by_name.join(name).into(), by_attribute: by_name };
            self.file(&flat, folders, Some(module.ident.span()));
        }
    }

    /// The text of a literal, or of a `concat!` of those and the package's folder.
    fn text_of(&self, expression: &Expr) -> Option<String> {
        let Expr::Macro(call) = expression else { return string(expression) };
        let arguments = call.mac.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated).ok()?;
        let text = arguments.iter().map(|it| self.text_of(it)).collect::<Option<String>>()?;
        match Path::of(&call.mac.path).last() {
            "concat" => Some(text),
            "env" if text == "CARGO_MANIFEST_DIR" => Some(self.package.to_owned()),
            _ => None,
        }
    }

    fn include(&mut self, call: &syn::Macro) {
        let (span, arguments) = (call.bang_token.span, Punctuated::<Expr, Token![,]>::parse_terminated);
        match call.parse_body_with(arguments).ok().and_then(|arguments| self.text_of(arguments.first()?)) {
            Some(path) => {
                let path = Folders::beside(&self.here.path).by_name.join(path);
                match self.files.parse(&path) {
                    // It may hold an expression, and no items.
                    Ok((file, syntax)) if syntax.is_err() => self.within(|walker| {
                        walker.here.file = file.clone();
                        file.tokens().into_iter().for_each(|tokens| walker.statements(tokens));
                        walker.outline.files.push(file);
                    }),
                    _ => self.file(&path, Folders::beside(&path), Some(span)),
                }
            }
            None if self.conditions.is_none() => {}
            None => {
                let span = call.path.segments.last().map_or(span, |it| it.ident.span());
                self.warn(span, "only a build knows this file, so any tables in it are left out".to_owned());
            }
        }
    }

    fn statements(&mut self, tokens: TokenStream) {
        match syn::Block::parse_within.parse2(tokens) {
            Ok(statements) => statements.iter().for_each(|statement| self.visit_stmt(statement)),
            Err(error) => self.warn(error.span(), format!("any tables around this are left out: {error}")),
        }
    }

    fn choose(&mut self, branches: Vec<(Option<TokenStream>, TokenStream)>) {
        for (condition, body) in branches {
            let is_sure = |it: &Conditions| condition.as_ref().is_none_or(|condition| it.holds(condition).is_ok());
            if condition.as_ref().is_none_or(|condition| self.holds(condition)) {
                self.statements(body);
                if self.conditions.is_some_and(is_sure) {
                    return;
                }
            }
        }
    }
}

/// syn visits a node's attributes first. So a `cfg` switches off the rest of whichever of these it is on.
macro_rules! takes_attributes {
    ($($method:ident: $node:ident),*) => {$(
        fn $method(&mut self, node: &syn::$node) {
            if self.here.is_on {
                self.within(|walker| visit::$method(walker, node));
            }
        }
    )*};
}

impl Visit<'_> for Walker<'_> {
    takes_attributes!(
        visit_item: Item, visit_impl_item: ImplItem, visit_trait_item: TraitItem, visit_foreign_item: ForeignItem,
        visit_stmt: Stmt, visit_expr: Expr, visit_arm: Arm, visit_pat: Pat, visit_type: Type, visit_field: Field,
        visit_field_value: FieldValue, visit_field_pat: FieldPat, visit_variant: Variant, visit_fn_arg: FnArg,
        visit_generic_param: GenericParam
    );

    fn visit_attribute(&mut self, attribute: &Attribute) {
        if self.conditions.is_none() {
            return self.here.is_on &= Path::of(attribute.path()).segments != ["rustfmt", "skip"];
        }
        for meta in self.unfolded(&attribute.meta, &["cfg"]) {
            self.here.is_on &= meta.require_list().is_ok_and(|list| self.holds(&list.tokens));
        }
        if ["test", "bench"].contains(&Path::of(attribute.path()).last()) {
            self.here.is_on &= self.holds(&quote::quote!(test));
        }
    }

    fn visit_signature(&mut self, signature: &syn::Signature) {
        self.own(&signature.ident);
        visit::visit_signature(self, signature);
    }

    fn visit_item_impl(&mut self, item: &syn::ItemImpl) {
        if let syn::Type::Path(ty) = &*item.self_ty {
            ty.path.segments.last().inspect(|last| self.own(&last.ident));
        }
        visit::visit_item_impl(self, item);
    }

    fn visit_block(&mut self, block: &syn::Block) {
        let above = self.textual.len();
        self.within(|walker| {
            walker.open_scope(true);
            walker.here.folders = Folders::both(&walker.here.folders.by_attribute);
            visit::visit_block(walker, block);
        });
        self.textual.truncate(above);
    }

    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        module.attrs.iter().for_each(|attribute| self.visit_attribute(attribute));
        if !self.here.is_on {
            return;
        }
        let paths = self.attributes(&module.attrs, "path");
        let paths = Vec::from_iter(paths.iter().filter_map(|it| string(&it.require_name_value().ok()?.value)));
        let (above, keeps_macros) = (self.textual.len(), !self.attributes(&module.attrs, "macro_use").is_empty());
        self.bind(Some(plain(&module.ident)), Meaning::Module(ScopeId(self.outline.scopes.len())), &module.vis);
        self.open_scope(false);
        self.own(&module.ident);
        if let Some((_, items)) = &module.content {
            let Folders { by_name, by_attribute } = &self.here.folders;
            let folder = paths.first().map_or(by_name.join(plain(&module.ident)), |path| by_attribute.join(path));
            self.here.folders = Folders::both(&folder);
            items.iter().for_each(|item| self.visit_item(item));
        } else {
            self.module_files(module, &paths);
        }
        self.textual.truncate(if keeps_macros { usize::MAX } else { above });
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        item.attrs.iter().for_each(|attribute| self.visit_attribute(attribute));
        if self.here.is_on {
            self.import(&item.tree, Path { is_global: item.leading_colon.is_some(), ..Path::default() }, &item.vis);
        }
    }

    fn visit_item_extern_crate(&mut self, item: &syn::ItemExternCrate) {
        item.attrs.iter().for_each(|attribute| self.visit_attribute(attribute));
        if !self.here.is_on {
            return;
        }
        let (name, rename) = (plain(&item.ident), plain(item.rename.as_ref().map_or(&item.ident, |it| &it.1)));
        if self.here.scope == CRATE_ROOT {
            self.outline.extern_crates.push((name.clone(), rename.clone()));
        }
        if !self.attributes(&item.attrs, "macro_use").is_empty() {
            self.outline.macro_crates.push(rename.clone());
        }
        self.bind(Some(rename), Meaning::Import(Path { is_global: true, segments: vec![name] }), &item.vis);
    }

    fn visit_item_macro(&mut self, item: &syn::ItemMacro) {
        item.attrs.iter().for_each(|attribute| self.visit_attribute(attribute));
        let Some(name) = item.ident.as_ref().map(plain).filter(|_| self.here.is_on) else {
            return self.visit_macro(&item.mac);
        };
        if !self.attributes(&item.attrs, "macro_export").is_empty() {
            let binding = Binding { name: Some(name.clone()), meaning: Meaning::Macro, within: None, doubt: None };
            self.outline.scopes[CRATE_ROOT.0].bindings.push(binding);
        }
        self.textual.push(name.clone());
        self.outline.definitions.push(Definition { name, tokens: item.mac.tokens.clone() });
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let Here { file, scope, owners, doubt, is_on: true, .. } = self.here.clone() else { return };
        let (path, tokens) = (Path::of(&call.path), call.tokens.clone());
        if path.last() == "include" {
            return self.include(call);
        }
        if path.last().starts_with("cfg_")
            && let Some(branches) = branches(path.last(), &tokens)
        {
            return self.choose(branches);
        }
        let first = call.path.to_token_stream().into_iter().next().map_or(call.bang_token.span, |it| it.span());
        let place = file.place(first.byte_range().start..call.delimiter.span().close().byte_range().end);
        let is_textual = matches!(&path.segments[..], [name] if self.textual.contains(name));
        self.outline.calls.push(Call { path, tokens, place, scope, owners, is_textual, doubt });
    }
}
