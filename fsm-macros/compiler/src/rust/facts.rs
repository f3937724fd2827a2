//! What the reader finds out about a piece of code.

use proc_macro2::{Ident, Span};

/// Facts about the code's own function. A nested `fn` has its own `self`, and a closure its own `return`.
#[derive(Clone, Default)]
pub struct Facts {
    /// Each name that may be a variable, in written order. `self` is one.
    pub uses: Vec<Use>,
    /// The words given to macros, any of which may be a variable.
    pub in_macros: Vec<(String, Span)>,
    /// Those of them that a format string would capture.
    pub in_strings: Vec<String>,
    /// The first `.await` that is sure to need an `async fn`.
    pub awaits: Option<Span>,
    /// Whether a macro is given an `.await`, which it may or may not put in an `async` block.
    pub awaits_in_macro: bool,
    /// Those given to a macro count too.
    pub returns: Vec<Span>,
    pub question_mark: Option<Span>,
    /// To a macro, it may mean something else.
    pub question_mark_in_macro: Option<Span>,
    /// The first call of one of the `BAILING_MACROS`.
    pub bails: Option<Span>,
    pub has_call: bool,
    pub calls_a_macro: bool,
    /// A `let` outside all brackets, which no `if` or `while` owns.
    pub bare_let: Option<Span>,
    /// Each path of two names that has round or curly brackets after it, as in `Enum::Variant(x)`.
    pub constructors: Vec<(Ident, Ident)>,
}

#[derive(Clone)]
pub struct Use {
    pub name: String,
    pub span: Span,
    pub usage: Usage,
    /// Whether the code itself has declared the name, by the look of it. Hygiene can prove that wrong.
    pub is_local: bool,
    /// A macro gives its tokens whatever meaning it likes.
    pub is_in_macro: bool,
    /// Whether it stands outside all brackets.
    pub is_outermost: bool,
    /// The number of `*`s before it.
    pub derefs: usize,
    /// The field or method after its first `.`, and whether that is called.
    pub member: Option<(Ident, bool)>,
    /// A word right after it, which no Rust allows.
    pub stray_word: Option<Ident>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Usage {
    /// The variable as a whole, which may move it.
    Whole,
    /// Through a `*`, a field or an index.
    Part,
    /// It or a part is assigned to. The uses in the assigned value end at the index `until`.
    Assigned { is_whole: bool, until: usize },
    /// It or a part follows `&mut`.
    Lent,
    /// A method is called on it or, if not `is_direct`, on a part. The uses in the arguments end at `until`.
    Called { method: String, is_direct: bool, is_discarded: bool, until: usize },
}
