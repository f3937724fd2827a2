//! The answers to each question about a piece, from syn's tree and from the compiler.

use fsm_compiler::rust::{Code, Pattern, Type};
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::visit::{self, Visit};

#[derive(Debug, Default, PartialEq)]
pub struct Answers {
    pub tokens: Vec<String>,
    /// The variables that an expression uses, the names that a pattern binds, or the lifetimes of a type.
    pub names: Vec<String>,
    /// The variables that the expression does not declare itself.
    pub free: Vec<String>,
    pub awaits: bool,
    pub can_fail: bool,
    pub returns: bool,
}

fn flat(stream: TokenStream) -> Vec<String> {
    let pieces = stream.into_iter().flat_map(|token| match token {
        TokenTree::Group(group) => {
            [vec![format!("{:?}", group.delimiter())], flat(group.stream()), vec![")".to_owned()]].concat()
        }
        other => vec![other.to_string()],
    });
    pieces.collect()
}

fn name(ident: &Ident) -> String {
    ident.unraw().to_string()
}

impl Answers {
    pub fn of_code(code: &Code) -> Self {
        let uses = code.facts.uses.iter().filter(|used| !used.is_in_macro);
        let in_macro = code.facts.in_macros.iter().any(|(word, _)| word == "return");
        Self {
            tokens: flat(code.tokens.iter().cloned().collect()),
            names: uses.map(|used| used.name.clone()).collect(),
            free: code.plain_uses().map(|(_, used)| used.name.clone()).collect(),
            awaits: code.facts.awaits.is_some(),
            can_fail: code.facts.question_mark.is_some(),
            returns: !code.facts.returns.is_empty() && !in_macro,
        }
    }

    pub fn of_pattern(pattern: &Pattern) -> Self {
        Self {
            tokens: flat(pattern.to_token_stream()),
            names: pattern.names.iter().map(name).collect(),
            ..Self::default()
        }
    }

    pub fn of_type(ty: &Type) -> Self {
        Self { tokens: flat(ty.to_token_stream()), names: ty.lifetimes.iter().map(name).collect(), ..Self::default() }
    }

    pub fn of_syn_expression(expression: &syn::Expr) -> Self {
        let mut reading = Reading::default();
        reading.visit_expr(expression);
        let returns = reading.answers.returns && !reading.returns_in_macro;
        Self { tokens: flat(expression.to_token_stream()), returns, ..reading.answers }
    }

    pub fn of_syn_pattern(pattern: &syn::Pat) -> Self {
        let (mut reading, mut names) = (Reading::default(), Vec::new());
        reading.visit_pat(pattern);
        for name in reading.locals {
            names.extend((!names.contains(&name)).then_some(name));
        }
        Self { tokens: flat(pattern.to_token_stream()), names, ..Self::default() }
    }

    pub fn of_syn_type(ty: &syn::Type) -> Self {
        let mut lifetimes = Lifetimes(Vec::new());
        lifetimes.visit_type(ty);
        Self { tokens: flat(ty.to_token_stream()), names: lifetimes.0, ..Self::default() }
    }
}

/// The text that prettyplease, which follows rustfmt, gives to `piece` between `before` and `after`. `None` if it
/// takes several lines, changes the tokens, or would have to guess at a macro's.
pub fn tidy_text(before: &str, piece: &str, after: &str) -> Option<String> {
    let tokens = flat(piece.parse().unwrap());
    let has_macro =
        tokens.windows(2).any(|pair| pair[0] == "!" && ["Parenthesis", "Bracket", "Brace"].contains(&&*pair[1]));
    (piece.len() < 200 && !has_macro).then_some(())?;
    let printed = prettyplease::unparse(&syn::parse_file(&format!("{before}{piece}{after}")).ok()?);
    let text = printed.strip_prefix(before)?.trim_end().strip_suffix(after)?;
    (!text.contains('\n') && flat(text.parse().ok()?) == tokens).then(|| text.to_owned())
}

/// Whether `text` has the tokens of `piece`, apart from commas before a closing bracket.
pub fn has_the_same_tokens(text: &str, piece: &str) -> bool {
    let [text, piece] = [text, piece].map(|it| {
        // The fields in `a.1.0` are lexed as one number.
        let tokens = flat(it.replace('.', " . ").parse().unwrap_or(quote!()));
        let is_trailing =
            |at: usize| tokens[at] == "," && tokens.get(at + 1).is_none_or(|it| [")", ">", "|"].contains(&&**it));
        Vec::from_iter((0..tokens.len()).filter(|&at| !is_trailing(at)).map(|at| tokens[at].clone()))
    });
    text == piece
}

#[derive(Default)]
struct Reading {
    answers: Answers,
    locals: Vec<String>,
    in_closure: bool,
    in_async: bool,
    returns_in_macro: bool,
}

impl Reading {
    fn scoped(&mut self, read: impl FnOnce(&mut Self)) {
        let outer = (self.locals.len(), self.in_closure, self.in_async);
        read(self);
        self.locals.truncate(outer.0);
        (self.in_closure, self.in_async) = (outer.1, outer.2);
    }
}

impl Visit<'_> for Reading {
    fn visit_item(&mut self, _: &syn::Item) {}

    fn visit_attribute(&mut self, _: &syn::Attribute) {}

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.returns_in_macro |= flat(call.tokens.clone()).iter().any(|token| token == "return");
    }

    fn visit_pat(&mut self, pattern: &syn::Pat) {
        match pattern {
            syn::Pat::Ident(binding) => self.locals.push(name(&binding.ident)),
            // A path in a pattern is a constant.
            syn::Pat::Range(_) | syn::Pat::Path(_) => return,
            _ => {}
        }
        visit::visit_pat(self, pattern);
    }

    fn visit_block(&mut self, block: &syn::Block) {
        self.scoped(|reading| visit::visit_block(reading, block));
    }

    fn visit_arm(&mut self, arm: &syn::Arm) {
        self.scoped(|reading| visit::visit_arm(reading, arm));
    }

    fn visit_local(&mut self, local: &syn::Local) {
        if let syn::Pat::Type(typed) = &local.pat {
            self.visit_type(&typed.ty);
        }
        local.init.iter().for_each(|value| self.visit_local_init(value));
        self.visit_pat(if let syn::Pat::Type(typed) = &local.pat { &typed.pat } else { &local.pat });
    }

    fn visit_expr(&mut self, expression: &syn::Expr) {
        match expression {
            syn::Expr::Path(path) if path.qself.is_none() && path.path.get_ident().is_some() => {
                let name = name(&path.path.segments[0].ident);
                self.answers.free.extend((!self.locals.contains(&name)).then(|| name.clone()));
                self.answers.names.push(name);
            }
            syn::Expr::Await(_) => self.answers.awaits |= !self.in_async,
            syn::Expr::Try(_) => self.answers.can_fail |= !self.in_closure,
            syn::Expr::Return(_) => self.answers.returns |= !self.in_closure,
            syn::Expr::Closure(_) | syn::Expr::Async(_) => {
                return self.scoped(|reading| {
                    reading.in_closure = true;
                    reading.in_async |= !matches!(expression, syn::Expr::Closure(it) if it.asyncness.is_none());
                    visit::visit_expr(reading, expression);
                });
            }
            syn::Expr::Let(binding) => {
                self.visit_expr(&binding.expr);
                return self.visit_pat(&binding.pat);
            }
            syn::Expr::If(branch) => {
                self.scoped(|reading| {
                    reading.visit_expr(&branch.cond);
                    reading.visit_block(&branch.then_branch);
                });
                return branch.else_branch.iter().for_each(|(_, otherwise)| self.visit_expr(otherwise));
            }
            syn::Expr::While(_) => return self.scoped(|reading| visit::visit_expr(reading, expression)),
            syn::Expr::ForLoop(each) => {
                self.visit_expr(&each.expr);
                return self.scoped(|reading| {
                    reading.visit_pat(&each.pat);
                    reading.visit_block(&each.body);
                });
            }
            _ => {}
        }
        visit::visit_expr(self, expression);
    }
}

/// Those that a value of the type borrows for, which leaves out `'static` and those of function signatures.
struct Lifetimes(Vec<String>);

impl Visit<'_> for Lifetimes {
    fn visit_lifetime(&mut self, lifetime: &syn::Lifetime) {
        self.0.extend(Some(name(&lifetime.ident)).filter(|name| name != "static"));
    }

    fn visit_type_reference(&mut self, reference: &syn::TypeReference) {
        self.0.extend(reference.lifetime.is_none().then(|| "_".to_owned()));
        visit::visit_type_reference(self, reference);
    }

    fn visit_trait_bound(&mut self, bound: &syn::TraitBound) {
        if bound.lifetimes.is_none() {
            visit::visit_trait_bound(self, bound);
        }
    }

    fn visit_type_fn_ptr(&mut self, _: &syn::TypeFnPtr) {}

    fn visit_parenthesized_generic_arguments(&mut self, _: &syn::ParenthesizedGenericArguments) {}

    fn visit_precise_capture(&mut self, _: &syn::PreciseCapture) {}

    fn visit_expr(&mut self, _: &syn::Expr) {}
}
