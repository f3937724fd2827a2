//! Attributes and `await`s that do not fit the kind of machine.

use crate::analyse::Plan;
use crate::findings::{Finding, Findings, Lint};
use crate::lean::Lean;
use crate::lower::{Response, response};
use crate::model::Model;
use crate::ordered::Set;
use crate::spelling::with_underscores;
use crate::syntax::Derives;

pub fn check(plan: &Plan, findings: &mut Findings) {
    aliases(plan.model, findings);
    derives(plan, findings);
    awaits(plan.model, findings);
    fixed_lifetimes(plan.model, findings);
    drive(plan.model, findings);
}

/// A kept event outlives the call that gave it.
pub fn check_kept_payloads(plan: &Plan) -> Result<(), Finding> {
    for &id in &plan.kept {
        let (event, generics) = (plan.model.event(id), &plan.model.machine.generics);
        let mut fields = event.declared.payload.iter().concat_map(|payload| &payload.fields);
        let keeper = plan.schedule.on_event[id.0].iter().find(|member| response(member.row) == Response::Defer);
        if let Some((field, keeper)) = fields.find(|field| field.ty.borrows(generics)).zip(keeper) {
            let (name, written) = (&event.name, &keeper.row.written);
            let message = format!("`{name}` cannot be kept, because its `{}` borrows for just one call", field.ty.text);
            let above =
                written.any_event.map(|_| format!("; or put `{} + {name} => reject;` above this row", written.source));
            let help = format!("give it an owned payload{}", above.unwrap_or_default());
            return Err(Finding::new(written.target_place, message).help(help));
        }
    }
    Ok(())
}

fn drive(model: &Model, findings: &mut Findings) {
    let Some(option) = model.machine.options.drive else { return };
    let (kind, reason) = match (model.machine.is_async, &model.machine.error) {
        (true, _) => ("an `async machine`", "cannot await"),
        (_, Some(_)) => ("a machine with an `error` line", "return no error"),
        _ => return,
    };
    let help = format!("the methods of `Tick` and `Handle` {reason}; remove the option, and call the machine's own");
    findings.add(Finding::new(option, format!("{kind} cannot have the option `drive`")).help(help));
}

fn aliases(model: &Model, findings: &mut Findings) {
    let mut names: Set<&String> = model.tree.states.iter().map(|state| &state.name).gather();
    for (alias, span) in model.tree.states.iter().concat_map(|state| &state.attributes.aliases) {
        if !names.insert(alias) {
            let finding = Finding::new(*span, format!("`{alias}` already names a state of this table"));
            findings.add(finding.help("a saved name must lead to one state; remove this alias, or rename the other"));
        }
    }
}

fn derives(plan: &Plan, findings: &mut Findings) {
    let (model, options) = (plan.model, &plan.model.machine.options);
    for (name, span) in Derives::of(&model.machine.attributes).traits() {
        let help = match name {
            "Serialize" | "Deserialize" if !options.serde => {
                "write `#[fsm(serde)]` instead, and turn on the `serde` feature of `fsm-core`"
            }
            "Default" if !plan.start.has_default => {
                "starting it needs arguments, awaits or can fail; call `new`, or implement `Default` yourself"
            }
            "PartialOrd" | "Ord" => "machines have no order; compare their `state()`, which has one",
            "Copy" if options.inspect => "the inspector could not tell a copy from the original; derive only `Clone`",
            _ => continue,
        };
        findings.add(Finding::new(span, format!("this machine cannot derive `{name}`")).help(help));
    }
}

/// `&mut Ui<'_>` becomes `&'a mut Ui<'a>`, which borrows the `Ui` for as long as it exists.
fn fixed_lifetimes(model: &Model, findings: &mut Findings) {
    let generics = &model.machine.generics;
    let name = with_underscores("u", |name| generics.parameters.iter().any(|generic| generic.name == name));
    for event in model.events.iter().map(|event| &event.declared) {
        let is_allowed =
            model.event_attributes.iter().chain([&event.attributes]).any(|it| model.allows(Lint::OneLifetime, it));
        for field in event.payload.iter().concat_map(|payload| &payload.fields).filter(|_| !is_allowed) {
            if field.ty.fixed_lifetimes.iter().any(|lifetime| !generics.declares_lifetime(lifetime)) {
                let (machine, ty) = (model.machine.type_name(""), field.ty.text_with_fixed_as(&name, generics));
                let payload = field.name.as_ref().map_or(format!("({ty})"), |label| format!(" {{ {label}: {ty} }}"));
                let message = "the event enum has one lifetime, so this borrows its value for as long as that exists";
                let gap = if machine.is_empty() { "" } else { " " };
                let help = format!(
                    "name the inner lifetime: `machine{gap}{machine}<'{name}>; events {}{payload}`",
                    event.name
                );
                findings.add(Finding::new(field.ty.place, message).help(help).warning(Lint::OneLifetime));
            }
        }
    }
}

fn awaits(model: &Model, findings: &mut Findings) {
    let guards = model
        .rows
        .iter()
        .concat_map(|row| row.guard.iter().chain(row.target.arms().iter().concat_map(|arm| &arm.guard)));
    let in_guards: Vec<_> = guards.filter_map(|guard| guard.facts.awaits).gather();
    for &span in &in_guards {
        let help = "`can` runs guards too; in an `async machine`, write `try ready().await` before the row's `=>`";
        findings.add(Finding::new(span, "a guard cannot await").help(help));
    }
    if let Some(span) = model.stray_await().filter(|_| in_guards.is_empty()) {
        let finding = Finding::new(span, "only an `async machine` can await");
        findings.add(finding.help("write `async` before `machine`, as in `async machine Client;`"));
    }
}
