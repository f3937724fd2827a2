//! Errors and warnings, and how they reach the user.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::quote;

use crate::lean::Lean;

/// A run of the user's tokens. Stable Rust cannot join spans, so both ends are kept.
#[derive(Clone, Copy)]
pub struct Place {
    pub start: Span,
    pub end: Span,
}

impl Place {
    pub fn of(tokens: &[TokenTree]) -> Option<Self> {
        Some(Self { start: tokens.first()?.span(), end: tokens.last()?.span() })
    }

    pub fn to(self, end: impl Into<Self>) -> Self {
        Self { end: end.into().end, ..self }
    }
}

impl From<Span> for Place {
    fn from(span: Span) -> Self {
        Self { start: span, end: span }
    }
}

impl From<&Ident> for Place {
    fn from(ident: &Ident) -> Self {
        ident.span().into()
    }
}

/// A finding that `#[fsm(allow(…))]` can silence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lint {
    Shadowed,
    Unreachable,
    DeadEnd,
    Unused,
    Reenter,
    StrayReturn,
    Spent,
    OneLifetime,
    Misuse,
    LateError,
    NoSuspend,
}

impl Lint {
    pub const ALL: [Self; 11] = [
        Self::Shadowed,
        Self::Unreachable,
        Self::DeadEnd,
        Self::Unused,
        Self::Reenter,
        Self::StrayReturn,
        Self::Spent,
        Self::OneLifetime,
        Self::Misuse,
        Self::LateError,
        Self::NoSuspend,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Shadowed => "shadowed",
            Self::Unreachable => "unreachable",
            Self::DeadEnd => "dead_end",
            Self::Unused => "unused",
            Self::Reenter => "reenter",
            Self::StrayReturn => "stray_return",
            Self::Spent => "spent",
            Self::OneLifetime => "one_lifetime",
            Self::Misuse => "misuse",
            Self::LateError => "late_error",
            Self::NoSuspend => "no_suspend",
        }
    }
}

pub struct Finding {
    pub place: Place,
    pub message: String,
    /// Without one, the table has no meaning, and only stand-ins can be generated for it.
    pub lint: Option<Lint>,
    pub(crate) is_warning: bool,
}

pub type Result<T> = std::result::Result<T, Finding>;

impl Finding {
    pub fn new(place: impl Into<Place>, message: impl Into<String>) -> Self {
        Self { place: place.into(), message: message.into(), lint: None, is_warning: false }
    }

    pub fn help(mut self, help: impl AsRef<str>) -> Self {
        self.message += "\nhelp: ";
        self.message += help.as_ref();
        self
    }

    /// Makes it a warning, as each check must be that is added for syntax which has been released.
    pub fn warning(self, lint: Lint) -> Self {
        Self { is_warning: true, ..self.lint(lint) }
    }

    /// An error that leaves the table a meaning.
    pub fn lint(self, lint: Lint) -> Self {
        Self { lint: Some(lint), ..self }
    }

    pub fn is_error(&self) -> bool {
        !self.is_warning
    }

    pub fn to_error(&self) -> TokenStream {
        let ends = [self.place.start, self.place.end].map(|span| Ident::new("_", span));
        syn::Error::new_spanned(quote!(#(#ends)*), &self.message).into_compile_error()
    }

    /// Stable Rust lets a macro warn only by using something deprecated.
    fn to_warning(&self, lint: Lint) -> TokenStream {
        let message = format!("\n{}", self.message);
        let declared = Ident::new(lint.name(), Span::call_site());
        let used = Ident::new(lint.name(), self.place.start);
        quote! {
            const _: () = {
                #[deprecated(note = #message)]
                macro_rules! #declared { () => {}; }
                #used!();
            };
        }
    }

    pub fn to_tokens(&self) -> TokenStream {
        match self.lint {
            Some(lint) if self.is_warning => self.to_warning(lint),
            _ => self.to_error(),
        }
    }
}

#[derive(Default)]
pub struct Findings {
    pub list: Vec<Finding>,
}

impl Findings {
    pub fn add(&mut self, finding: Finding) {
        self.list.push(finding);
    }

    /// Whether the table still has a meaning, because each finding is one that `allow` could silence.
    pub fn leave_a_meaning(&self) -> bool {
        self.list.iter().all(|finding| finding.lint.is_some())
    }

    /// Reports an error and goes on without the value.
    pub fn ok<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|finding| self.add(finding)).ok()
    }
}

/// "`A`", "`A` or `B`", "`A`, `B` or `C`"; a long list is cut short.
pub fn listed<T: std::fmt::Display>(names: impl IntoIterator<Item = T>, conjunction: &str) -> String {
    const SHOWN: usize = 12;
    let mut names: Vec<String> = names.into_iter().map(|name| format!("`{name}`")).gather();
    if names.len() > SHOWN + 1 {
        let more = names.len() - SHOWN;
        names.truncate(SHOWN);
        names.push(format!("{more} more"));
    }
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => names.concat(),
    }
}
