//! A `?`, a `return` or a `reject(error)` where no error can reach the caller.

use proc_macro2::Span;

use super::table::{Jump, Row, Target};
use crate::findings::Finding;
use crate::lean::Lean;
use crate::rust::Code;

const ERROR_LINE: &str =
    "add a line such as `error std::io::Error;`; methods that run your code then return a `Result`";

pub fn find(row: &Row) -> Vec<Finding> {
    let (mut found, arms) = (Vec::new(), row.target.arms());
    let effects = || arms.iter().map(|arm| &arm.effect).chain([&row.effect]);
    for guard in row.guard.iter().chain(arms.iter().concat_map(|arm| &arm.guard)) {
        let span = if row.returns_errors { guard.sign_of_error() } else { guard.facts.question_mark };
        let is_own = row.guard.as_ref().is_some_and(|own| std::ptr::eq(own, guard));
        let form = if is_own && guard.text.len() < 60 { guard.text.as_str() } else { "is_ready()?" };
        let help = format!("`can` runs guards too; write `try {form}` before the `=>`, in place of the `if`");
        found.extend(span.map(|span| with_error_line(row, cannot_fail(span, "a guard").help(help))));
    }

    let payloads = effects().concat_map(|effect| &effect.raises).concat_map(|raise| &raise.payload);
    let arguments = row.target.jumps().into_iter().concat_map(|jump| jump.code());
    let what = if row.deadline().is_some() { "a deadline" } else { "an argument" };
    for (code, what) in arguments.map(|it| (it, what)).chain(payloads.map(|it| (it, "a raised payload"))) {
        let help = match row.target {
            Target::Plain(Jump::Reject(_) | Jump::Defer(_)) => "do what can fail in a row above, as in `try check()?`",
            _ => "get the value first, as in `try let value = load()? => Next(value)`",
        };
        let span = if row.returns_errors { early_end(code) } else { code.facts.question_mark };
        found.extend(span.map(|span| with_error_line(row, cannot_fail(span, what).help(help))));
    }

    if !row.returns_errors {
        let scrutinee = if let Target::Match { scrutinee, .. } = &row.target { Some(scrutinee) } else { None };
        let code = row.attempt.iter().chain(scrutinee).chain(effects().concat_map(|effect| &effect.action));
        let message = "`?` needs an `error` line, which this table does not have";
        found.extend(code.filter_map(|code| Some(Finding::new(code.facts.question_mark?, message).help(ERROR_LINE))));
        if let Target::Plain(Jump::Reject(Some(error))) = &row.target {
            let finding =
                Finding::new(error.place, "`reject(error)` needs an `error` line, which this table does not have");
            found
                .push(finding.help(ERROR_LINE).help("or write just `reject`, and `try_handle` gives `Reason::Reject`"));
        }
    }
    found
}

/// The first `?` or `return` of `code`.
fn early_end(code: &Code) -> Option<Span> {
    code.sign_of_error().or(code.facts.returns.first().copied())
}

pub fn cannot_fail(span: Span, what: &str) -> Finding {
    Finding::new(span, format!("{what} cannot return an error"))
}

fn with_error_line(row: &Row, finding: Finding) -> Finding {
    if row.returns_errors {
        finding
    } else {
        finding.help("the table also needs a line such as `error std::io::Error;`")
    }
}
