//! Mistakes in a row's Rust for which rustc would speak of generated code, or more than once.

use proc_macro2::{Delimiter, Ident, TokenTree};

use super::table::{EventId, Model, Row, Trigger, Use};
use crate::findings::{Finding, Lint};
use crate::lean::Lean;
use crate::ordered::Set;
use crate::rust::tokens::{self, is_char, starts_with};
use crate::rust::{Code, Usage};
use crate::spelling;
use crate::syntax::Written;

const VIEW_METHODS: [&str; 6] = ["is_in", "state", "elapsed", "ticks", "just_entered", "previous"];

/// `variables` are the names of the parameters and of all data.
pub fn find(model: &Model, row: &Row, variables: &Set<String>) -> Vec<Finding> {
    let mut found = Vec::new();
    if let Trigger::Events(events) = &row.trigger {
        for pattern in events {
            let brackets = pattern.payload.as_ref().and_then(|payload| payload.tokens.first());
            let mistake = brackets.and_then(|it| payload(model, &pattern.event, Some(it), "").or_else(|| typed(it)));
            found.extend(mistake);
        }
    }
    let effects = row.target.arms().iter().map(|arm| &arm.effect).chain([&row.effect]);
    for raise in effects.concat_map(|effect| &effect.raises) {
        let brackets = raise.payload.as_ref().and_then(|payload| payload.tokens.first());
        found.extend(payload(model, &raise.event, brackets, ": …"));
    }
    found.extend(row.code().filter_map(|code| in_code(row, code, variables)));
    found.extend(row.code().find_map(|code| stray_dt(row, code, variables)));
    let guards = row.guard.iter().chain(row.target.arms().iter().concat_map(|arm| &arm.guard));
    found.extend(guards.filter_map(|guard| change_in_guard(model, row, guard)));
    let patterns = row.target.arms().iter().map(|arm| &arm.pattern).chain(row.binders()).map(|pattern| &pattern.facts);
    let mut constructors = row.code().map(|code| &code.facts).chain(patterns).concat_map(|facts| &facts.constructors);
    found.extend(constructors.find_map(|(ty, variant)| state_with_data(model, row, ty, variant)));
    found
}

/// An assignment is sure to fail. A method is only known by its name, so that gets a warning beside rustc's error.
fn change_in_guard(model: &Model, row: &Row, guard: &Code) -> Option<Finding> {
    guard.plain_uses().find_map(|(_, used)| {
        let name = &used.name;
        let parameter = model.machine.parameters.iter().find(|it| spelling::text(&it.name) == *name).map(|it| &it.ty);
        let ty = parameter.or_else(|| Some(&model.tree.datum_in_scope(row.sources.first()?.state, name)?.1.ty))?;
        let is_assigned = matches!(used.usage, Usage::Assigned { .. } | Usage::Lent);
        let may_be_other = || row.may_bind(name) || guard.gives_to_a_macro(name) || guard.has_word("unsafe");
        if !is_assigned && (!ty.is_changed_by(used) || model.allows(Lint::Misuse, &row.attributes)) || may_be_other() {
            return None;
        }
        let message = format!("a guard cannot change `{name}`, since `can` runs guards too");
        let help = "change it in `do`; or, to decide by the result, write `try` in place of `if`";
        let finding = Finding::new(used.span, message).help(help);
        Some(if is_assigned { finding } else { finding.warning(Lint::Misuse) })
    })
}

/// `HeroState::Chase(target)`. It is a warning beside rustc's error, since a block may declare that name too.
fn state_with_data(model: &Model, row: &Row, ty: &Ident, variant: &Ident) -> Option<Finding> {
    let state =
        (*model.state_names.get(&spelling::text(variant))?).filter(|_| *ty == model.machine.type_name("State"))?;
    let datum = model.tree[state].data.first().filter(|_| !model.allows(Lint::Misuse, &row.attributes))?;
    let help = format!(
        "write just `{ty}::{variant}`; a row from `{variant}` sees `{0}` by its name, \
        and other code reads `state_data().{0}`",
        datum.name
    );
    Some(
        Finding::new(variant, format!("`{ty}` only names a state, and does not hold its data"))
            .help(help)
            .warning(Lint::Misuse),
    )
}

/// `dt` outside `tick(dt)` and `update(dt)`, where nothing else can have declared it.
fn stray_dt(row: &Row, code: &Code, variables: &Set<String>) -> Option<Finding> {
    // A constant or a function could have the name too, but hardly a method called on it.
    let (_, dt) =
        code.plain_uses().find(|(_, used)| used.name == "dt" && used.member.is_some() && used.is_outermost)?;
    let help = match row.trigger {
        Trigger::Tick(_) => "write `tick(dt)`",
        Trigger::Update(_) => "write `update(dt)`",
        _ => "only `tick(dt)` and `update(dt)` see the tick's time; other rows can read `self.elapsed()`",
    };
    let is_declared = variables.contains("dt") || row.may_bind("dt") || code.gives_to_a_macro("dt");
    (!is_declared).then(|| Finding::new(dt.span, "this row has no `dt`").help(help))
}

/// `after_field` is what follows a field's name in the suggested form.
fn payload(model: &Model, event: &Use<EventId>, written: Option<&TokenTree>, after_field: &str) -> Option<Finding> {
    let declared = model.event(event.id);
    let name = &declared.name;
    let Some(payload) = &declared.declared.payload else {
        let example = if tokens::group(written, Delimiter::Brace).is_some() { " { n: u32 }" } else { "(u32)" };
        let help = match model.event_attributes {
            Some(_) => format!("remove the brackets, or give it one in `events`, as in `{name}{example}`"),
            None => format!("declare all events, with their payloads, as in `events {name}{example}, …;`"),
        };
        return Some(Finding::new(written?.span(), format!("`{name}` has no payload")).help(help));
    };
    let finding = match written {
        None => Finding::new(&event.ident, format!("`{name}` needs its payload")),
        Some(_) if declared.fits(written) => return None,
        Some(written) => Finding::new(written.span(), format!("`{name}` is declared with other brackets")),
    };
    let names = payload.fields.iter().map(|field| field.name.as_ref());
    let fields: Vec<String> = names.map(|it| it.map_or("…".to_owned(), |it| format!("{it}{after_field}"))).gather();
    let fields = fields.join(", ");
    let form = if payload.is_named { format!("{name} {{ {fields} }}") } else { format!("{name}({fields})") };
    Some(finding.help(format!("write `{form}`")))
}

/// `Hit(damage: u32)`.
fn typed(brackets: &TokenTree) -> Option<Finding> {
    let inside = tokens::list(tokens::group(Some(brackets), Delimiter::Parenthesis)?.stream());
    tokens::split_at_commas(&inside).find_map(|field| match field {
        [TokenTree::Ident(name), rest @ ..] if is_char(rest.first(), ':') && !starts_with(rest, "::") => Some(
            Finding::new(rest[0].span(), "a pattern takes no type")
                .help(format!("write just `{name}`; the type is on the `events` line")),
        ),
        _ => None,
    })
}

fn in_code(row: &Row, code: &Code, variables: &Set<String>) -> Option<Finding> {
    code.plain_uses().find_map(|(_, used)| match (used.name.as_str(), &used.member, &used.stray_word) {
        ("self", Some((member, is_call)), _) => of_self(row, member, *is_call, variables),
        ("raise", _, Some(event)) if !spelling::is_reserved(&spelling::text(event)) => {
            let help = format!(
                "it follows the action, as in `do work() raise {event}`; {}",
                raising_sometimes(row, &event.to_string())
            );
            Some(Finding::new(used.span, "`raise` cannot stand inside Rust code").help(help))
        }
        _ => None,
    })
}

/// A guard would test before the action has run, and skip the action too.
fn raising_sometimes(row: &Row, event: &str) -> String {
    if row.is_hook() {
        let Written { source, trigger, .. } = &row.written;
        format!("to raise only sometimes, add a hook below this one: `{source} + {trigger} if condition raise {event}`")
    } else {
        format!(
            "to raise only sometimes, write \
            `=> match {{ work(); condition }} {{ true => stay raise {event}, false => stay }}`, \
            with the row's target for `stay`"
        )
    }
}

/// Any other name is left to rustc, since it may be half typed.
fn of_self(row: &Row, member: &Ident, is_call: bool, variables: &Set<String>) -> Option<Finding> {
    let name = spelling::text(member);
    let help = match name.as_str() {
        _ if !is_call && variables.contains(&name) => {
            format!("data and parameters go by their names: write `{name}`, or `*{name}` for a datum's value")
        }
        name if !is_call && VIEW_METHODS.contains(&name) => format!("it is a method: write `self.{name}()`"),
        "state_data" | "state_data_mut" => "a state's data goes by its name, as in `*hp`".to_owned(),
        "handle" | "try_handle" | "raise" | "send" => {
            format!("to cause an event, end the row with `raise Event`; {}", raising_sometimes(row, "Event"))
        }
        "active" | "clock" => "it has `is_in`, `state`, `elapsed`, `ticks`, `just_entered` and `previous`".to_owned(),
        _ => return None,
    };
    Some(Finding::new(member, format!("`self` is a read-only view of the machine, and has no `{name}`")).help(help))
}
