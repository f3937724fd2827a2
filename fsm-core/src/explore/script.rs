//! The steps that a run is made of, and a run as Rust.

use core::fmt::Write;
use std::borrow::ToOwned;
use std::boxed::Box;
use std::format;
use std::string::String;
use std::vec::Vec;

use super::description::Description;

/// Gives a description of the table's error, if it returns one.
type Action<'a, M, C> = Box<dyn Fn(&mut M, &mut C) -> Result<(), String> + 'a>;

pub struct Step<'a, M, C> {
    /// As a statement, without its `;`.
    pub rust: String,
    pub action: Action<'a, M, C>,
}

/// Something that happens to the context between two calls. [`changes!`](super::changes) makes these.
pub struct Change<C> {
    pattern: &'static str,
    expression: &'static str,
    apply: fn(&mut C),
}

/// Lists ways in which the context can change between calls, for [`Explorer::changes`](super::Explorer::changes).
///
/// It takes a pattern for a `&mut` to the context, and then an expression for each change:
/// `changes!(|(body, input)| body.on_ground = false, input.jump ^= true)`.
#[doc(hidden)]
#[macro_export]
macro_rules! __changes {
    (|$context:pat_param| $($change:expr),+ $(,)?) => {
        [$($crate::explore::Change::__new(
            ::core::stringify!($context),
            ::core::stringify!($change),
            |#[allow(unused_variables)] $context| { $change; },
        )),+]
    };
}

impl<C> Change<C> {
    #[doc(hidden)]
    pub fn __new(pattern: &'static str, expression: &'static str, apply: fn(&mut C)) -> Self {
        Self { pattern, expression, apply }
    }

    pub(super) fn into_step<'a, M>(self, description: &Description) -> Step<'a, M, C>
    where
        C: 'a,
    {
        let Self { pattern, expression, apply } = self;
        let values = Vec::from_iter(description.parameters.iter().map(|(name, _)| format!("&mut {name}")));
        let values = if let [only] = &values[..] { only.clone() } else { format!("({})", values.join(", ")) };
        let names = Vec::from_iter(description.parameters.iter().map(|&(name, _)| name));
        // With the parameters' own names and no `*`, it means the same for the values as for references to them.
        let words = pattern.trim_matches(['(', ')']).split(',').map(str::trim);
        let is_direct = words.zip(&names).all(|(word, &name)| word == name || word == "_")
            && (pattern.contains(',') == (names.len() > 1))
            && names.iter().any(|name| expression.starts_with(&format!("{name}.")))
            && !expression.contains(['*', '(']);
        let rust =
            if is_direct { expression.to_owned() } else { format!("{{ let {pattern} = {values}; {expression}; }}") };
        let action = move |_: &mut M, context: &mut C| {
            apply(context);
            Ok(())
        };
        Step { rust, action: Box::new(action) }
    }
}

/// A call of `method` with `first` and then the machine's parameters.
pub fn call(description: &Description, method: &str, first: &str) -> String {
    let arguments = String::from_iter(description.parameters.iter().map(|(name, sign)| format!(", {sign}{name}")));
    let (lead, wait) =
        (if description.has_error { "let _ = " } else { "" }, if description.is_async { ".await" } else { "" });
    format!("{lead}{}.{method}({first}{arguments}){wait}", variable(description))
}

fn variable(description: &Description) -> &'static str {
    if description.parameters.iter().any(|&(name, _)| name == "machine") { "the_machine" } else { "machine" }
}

/// Each step comes with a comment. Those that repeat with the same comment become a loop.
pub fn as_rust(description: &Description, start: &str, steps: &[(&str, String)]) -> String {
    let names = description.parameters.iter().map(|(name, _)| format!(", `{name}`"));
    let mut rust = format!("// From a new `{}`{}: {start}\n", variable(description), String::from_iter(names));
    for same in steps.chunk_by(|a, b| a == b) {
        let ((step, comment), count) = (&same[0], same.len());
        let end = if step.starts_with('{') { "" } else { ";" };
        let _ = match count {
            1 => writeln!(rust, "{step}{end} // {comment}"),
            _ => writeln!(rust, "for _ in 0..{count} {{ {step}{end} }} // {comment}"),
        };
    }
    rust
}
