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
    ($($other:tt)*) => {
        ::core::compile_error!(
            "write `changes!(|context| one_change, another)`, with commas; a change of several statements is a block"
        )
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
        let rust = change_as_rust(description, pattern, expression);
        let action = move |_: &mut M, context: &mut C| {
            apply(context);
            Ok(())
        };
        Step { rust, action: Box::new(action) }
    }
}

/// The pasted run has a variable for each parameter, and none for the whole context.
fn change_as_rust(description: &Description, pattern: &str, expression: &str) -> String {
    let names = Vec::from_iter(description.parameters.iter().map(|&(name, _)| name));
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let words = Vec::from_iter(pattern.trim_matches(['(', ')']).split(',').map(str::trim));
    let is_flat = words.len() == names.len() && words.iter().all(|word| word.chars().all(is_in_word));
    if !is_flat {
        let values = if let [only] = names[..] { only.to_owned() } else { format!("({})", names.join(", ")) };
        let change = format!("{{ #[allow(unused_variables)] let {pattern} = &mut all; {expression}; }}");
        return format!("{values} = {{ let mut all = {values}; {change} all }}");
    }
    let is_used = |word: &str| word != "_" && expression.split(|letter| !is_in_word(letter)).any(|it| it == word);
    let used = Vec::from_iter(words.iter().zip(&names).filter(|(word, _)| is_used(word)));
    // With the parameters' own names and no `*`, it means the same for the values as for references to them.
    let is_direct = used.iter().all(|(word, name)| word == name)
        && names.iter().any(|name| expression.starts_with(&format!("{name}.")))
        && !expression.contains(['*', '(']);
    if is_direct {
        return expression.to_owned();
    }
    let (words, values): (Vec<_>, Vec<_>) = used.iter().map(|&(&word, name)| (word, format!("&mut {name}"))).unzip();
    match (&words[..], &values[..]) {
        ([], []) => format!("{{ {expression}; }}"),
        ([word], [value]) => format!("{{ let {word} = {value}; {expression}; }}"),
        _ => format!("{{ let ({}) = ({}); {expression}; }}", words.join(", "), values.join(", ")),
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
