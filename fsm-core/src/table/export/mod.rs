//! A table in other formats. Each is written straight to the formatter, so none allocates.

mod chart;
mod dot;
mod markdown;
mod mermaid;

use core::fmt::{self, Display, Formatter, Write};

use super::Table;
use crate::newer_std::written_by;

impl Table {
    /// The states, rows and tags as GitHub-flavoured Markdown.
    #[must_use]
    pub fn markdown(&'static self) -> impl Display {
        written_by(move |f| markdown::write(self, f))
    }

    /// The diagram as a Mermaid `stateDiagram-v2`.
    #[must_use]
    pub fn mermaid(&'static self) -> impl Display {
        written_by(move |f| mermaid::write(self, f))
    }

    /// The diagram in Graphviz's DOT language.
    #[must_use]
    pub fn dot(&'static self) -> impl Display {
        written_by(move |f| dot::write(self, f))
    }
}

/// `escape` writes one character of the user's text so that a format takes it as text.
fn escaped(text: impl Display, escape: impl Fn(char, &mut Formatter<'_>) -> fmt::Result) -> impl Display {
    struct Escaper<'a, 'f>(&'a mut Formatter<'f>, &'a dyn Fn(char, &mut Formatter<'_>) -> fmt::Result);

    impl Write for Escaper<'_, '_> {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            let printable = text.chars().map(|it| if it.is_control() && it != '\n' { ' ' } else { it });
            printable.into_iter().try_for_each(|character| self.1(character, self.0))
        }
    }

    written_by(move |f| write!(Escaper(f, &escape), "{text}"))
}

fn indent(depth: usize) -> impl Display {
    written_by(move |f| write!(f, "{:1$}", "", depth * 4))
}
