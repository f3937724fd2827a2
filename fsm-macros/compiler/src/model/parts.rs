//! What a part cannot have, since it does not know its host.

use quote::quote;

use super::table::{Row, Target, Trigger};
use crate::findings::{Finding, Result};
use crate::lean::Lean;
use crate::ordered::Set;
use crate::rust::{GenericKind, Type, tokens};
use crate::spelling;
use crate::syntax::{State, Table};

/// A leaf that stands for the host's states while a part is checked by itself. No table can have the name.
pub const STAND_IN: &str = "__Host";

/// A `use` gives no generic arguments, so each must follow from the part's parameters.
pub fn check_generics(table: &mut Table) -> Result<()> {
    if !table.machine.is_part {
        return Ok(());
    }
    let mut stored: Vec<&Type> = table.machine.error.iter().gather();
    table.states.iter().for_each(|list| data_types(&list.items, &mut stored));
    stored.extend(table.all_events().concat_map(|it| &it.payload).concat_map(|it| &it.fields).map(|field| &field.ty));
    let inferred: Set<&String> = table.machine.parameters.iter().concat_map(|it| &it.ty.inferable).gather();
    for generic in &table.machine.generics.parameters {
        let name = spelling::text(&generic.name);
        if let Some(ty) = stored.iter().find(|ty| tokens::words(&quote!(#ty)).contains(&name)) {
            return Err(Finding::new(
                ty.place,
                format!("only a part's parameters can be generic, and this has `{name}`"),
            )
            .help("keep the value in the host, and pass it as an argument"));
        }
        if generic.kind != GenericKind::Lifetime && !inferred.contains(&&name) {
            return Err(Finding::new(
                &generic.name,
                format!("a `use` could not infer `{name}`, since no parameter has it"),
            )
            .help("name it in the type of a parameter, or remove it"));
        }
    }
    Ok(())
}

fn data_types<'a>(states: &'a [State], types: &mut Vec<&'a Type>) {
    for state in states {
        types.extend(state.data.iter().map(|datum| &datum.ty));
        data_types(&state.children, types);
    }
}

pub fn check_row(row: &Row) -> Option<Finding> {
    let written = &row.written;
    if written.any_event.is_some() || matches!(row.trigger, Trigger::Transition(_)) {
        let (trigger, help) = match written.any_event {
            Some(_) => {
                ("*", "it would take events that the part does not know; name them, or write the row in the host")
            }
            None => ("transition", "it is a hook of the whole machine, so write it in the host"),
        };
        return Some(
            Finding::new(written.trigger_place, format!("a part cannot use the trigger `{trigger}`")).help(help),
        );
    }
    let of_self = row.code().concat_map(|code| &code.facts.uses).filter(|used| used.name == "self");
    if let Some((member, _)) = of_self.concat_map(|it| &it.member).find(|(it, _)| it == "state" || it == "previous") {
        return Some(
            Finding::new(member, format!("a part's `self` has no `{member}`, since that could be a state of its host"))
                .help("it has `is_in`, `elapsed`, `ticks` and `just_entered`; a host can pass more as an argument"),
        );
    }
    let scrutinee = if let Target::Match { scrutinee, .. } = &row.target { Some(scrutinee) } else { None };
    let values = row.value_code().filter(|_| row.deadline().is_none()).chain(scrutinee.filter(|_| !row.returns_errors));
    let span = values.concat_map(|code| &code.facts.returns).next()?;
    Some(
        Finding::new(*span, "this `return` would leave the row half done")
            .help("decide before the move, as in `if let Some(x) = value => Target(x)`"),
    )
}
