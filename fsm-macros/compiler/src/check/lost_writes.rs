//! An action that changes data which its own row drops.

use proc_macro2::{Delimiter, Ident, TokenTree};

use crate::analyse::Plan;
use crate::findings::{Finding, Findings, Lint};
use crate::lower::Member;
use crate::model::{Target, Trigger};
use crate::spelling;
use crate::syntax::Code;
use crate::syntax::tokens::{self, is_char, starts_with};

pub fn check(plan: &Plan, findings: &mut Findings) {
    for members in plan.lowered.members.chunk_by(|a, b| a.row.index == b.row.index) {
        let row = members[0].row;
        let (Target::Plain(jump), Some(action)) = (&row.target, &row.effect.action) else { continue };
        let statements = match &action.tokens[..] {
            [TokenTree::Group(block)] if block.delimiter() == Delimiter::Brace => tokens::list(block.stream()),
            single => single.to_vec(),
        };
        let mut statements: Vec<&[TokenTree]> = statements.split(|token| is_char(Some(token), ';')).collect();
        statements.retain(|statement| !statement.is_empty());
        let Some(written) = statements.iter().rev().find_map(|statement| assigned(statement)) else { continue };
        let name = spelling::text(written);
        let has_datum =
            |state, count| plan.tree[state].data.iter().take(count).any(|datum| spelling::text(&datum.name) == name);
        let is_dropped = |member: &Member| {
            let owner = plan.tree.lineage(member.source).find(|&state| has_datum(state, usize::MAX));
            let left = member.moves[0].left_for_good(plan.tree, member.source);
            owner.zip(left).is_some_and(|(owner, left)| plan.tree.contains(left, owner))
        };
        let others = statements.iter().filter(|statement| assigned(statement) != Some(written));
        let raised = row.effect.raises.iter().flat_map(|raise| &raise.payload).map(|payload| &payload.tokens[..]);
        let is_meant = others.copied().chain(raised).any(|code| Code::new(code.to_vec()).mentions.contains(&name))
            || row.patterns().iter().any(|pattern| pattern.binds(&name))
            || jump.destinations().iter().any(|named| has_datum(named.state.id, named.arguments.len()))
            || plan.model.allows(Lint::Unused, &row.attributes);
        if !is_meant && members.iter().all(is_dropped) {
            let message = format!("this change is lost, because the row leaves the state that holds `{name}`");
            let stay = match &row.trigger {
                Trigger::Timer(timer) if !timer.repeats => "drop the target, turn `after` into `every`",
                _ => "drop the target",
            };
            let help = format!(
                "give the new value to the target; or {stay} and write `*{name}`; or move the data to a parent"
            );
            findings.add(Finding::new(written, message).help(help).lint(Lint::Unused));
        }
    }
}

/// The `n` of `n = …` or `n += …`. A write to `*n` goes through a reference or a lock, and is not lost.
fn assigned(statement: &[TokenTree]) -> Option<&Ident> {
    let [TokenTree::Ident(name), rest @ ..] = statement else { return None };
    let assigns = ["=", "+=", "-=", "*=", "/=", "|=", "&="].iter().any(|operator| starts_with(rest, operator));
    (assigns && !starts_with(rest, "==")).then_some(name)
}
