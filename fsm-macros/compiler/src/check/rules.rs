//! Rules that are broken, or too large to decide.

use super::story::{Story, tell};
use crate::analyse::Plan;
use crate::findings::{Finding, listed};
use crate::lean::Lean;
use crate::model::{ROOT, Rule, StateId};
use crate::prove::{Extent, Run, Verdict, verdicts};
use crate::syntax::Claim;

const EXPLORER: &str = "the explorer, `fsm_core::explore`, which runs the real code in a test";

pub fn check(plan: &Plan) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (rule, verdict) in plan.model.rules.iter().zip(verdicts(plan)) {
        match verdict {
            Verdict::Holds | Verdict::Skipped => {}
            Verdict::Broken(run) => findings.extend(broken(plan, rule, &run)),
            Verdict::TooLarge(extent) => findings.push(too_large(plan, rule, &extent)),
        }
    }
    findings
}

fn title(rule: &Rule) -> String {
    let part = rule.written.origin.author().map(|part| format!(" of the part `{}`", part.type_name("")));
    format!("the rule `{}`{}", rule.written.text(), part.unwrap_or_default())
}

fn broken(plan: &Plan, rule: &Rule, run: &Run) -> Vec<Finding> {
    let Story { lines, reads_code, orders_timers, suspects_macro } = tell(plan, run);
    let mut message = format!("{} does not hold: {}", title(rule), breach(plan, rule, run));
    lines.iter().for_each(|line| message += &format!("\n  {line}"));
    if reads_code {
        message += "\nnote: guards are not read, so each guard, attempt, pattern and arm is taken to go either way";
    }
    if orders_timers {
        message += "\nnote: times are not read, so timers are taken to come in any order";
    }
    let mut finding = Finding::new(rule.written.place, message);
    if reads_code || orders_timers {
        finding = finding.help(format!("if your code rules this run out, check the claim with {EXPLORER}"));
    }
    if suspects_macro {
        finding = finding.help("a macro may hide a `return`; if this one does not, call it from a function");
    }
    let is_ended = |state: &&StateId| plan.tree.finishes_machine(**state);
    if let Some(end) = run.steps.last().and_then(|last| last.active.iter().find(is_ended))
        && rule.written.claim == Claim::CanReach
    {
        let (name, text) = (&plan.tree[*end].name, rule.written.text());
        finding =
            finding.help(format!("`{name}` finishes the machine; if that is a proper end, write `{text} | {name};`"));
    }
    let last_row = run.culprit.map(|member| {
        let row = member.row;
        let part = row.origin.author().map(|part| format!(", `{}` in the part `{}`,", row.head(), part.type_name("")));
        let message =
            format!("this row{} is the last of the run that breaks {}", part.unwrap_or_default(), title(rule));
        Finding::new(row.written.head.to(row.written.target_place), message)
    });
    [finding].into_iter().chain(last_row).gather()
}

/// What is wrong at the end of `run`.
fn breach(plan: &Plan, rule: &Rule, run: &Run) -> String {
    let (name, last) = (|state: &StateId| &plan.tree[*state].name, &run.steps[run.steps.len() - 1]);
    let entered = run.entered.as_ref().map_or("", |state| name(state));
    match rule.written.claim {
        Claim::NeverTogether => {
            let active = rule.lists.iter().filter_map(|list| last.active.iter().find(|state| list.contains(*state)));
            format!("this run ends in {}", listed(active.map(name), "and"))
        }
        Claim::NeverBefore => format!("this run enters `{entered}` without {}", listed(&rule.written.lists[1], "or")),
        Claim::NeverAfter if rule.lists[0] == rule.lists[1] && rule.lists[0].len() == 1 => {
            format!("this run enters `{entered}` twice")
        }
        Claim::NeverAfter => format!("this run enters `{entered}` after {}", listed(&rule.written.lists[1], "or")),
        Claim::CanReach => format!("after this run, nothing leads to {}", listed(&rule.written.lists[0], "or")),
    }
}

fn too_large(plan: &Plan, rule: &Rule, Extent { regions, stacks, histories, kept }: &Extent) -> Finding {
    let states = |states: &[StateId]| {
        let names = listed(states.iter().filter(|&&it| it != ROOT).map(|&state| &plan.tree[state].name), "and");
        match (states.contains(&ROOT), names.is_empty()) {
            (true, true) => "the top level".to_owned(),
            (true, false) => format!("the top level, {names}"),
            (false, _) => names,
        }
    };
    let causes = [
        (regions.len() > 1).then(|| {
            format!(
                "it depends on the regions {}; a region counts if the rule names a state in it, or if its rows \
                 leave, raise events for, compete with or are excepted by one that counts",
                states(regions)
            )
        }),
        (!stacks.is_empty())
            .then(|| format!("it depends on the stack of {}; lower `#[fsm(stack = N)]`", states(stacks))),
        (!kept.is_empty()).then(|| {
            let events = listed(kept.iter().map(|&event| &plan.model.event(event).name), "and");
            format!("it depends on deferring {events}, which every region has a say in; lower `#[fsm(defer = N)]`")
        }),
        (!histories.is_empty()).then(|| format!("it depends on the history of {}", states(histories))),
        Some(format!("split the machine, or check the claim with {EXPLORER}")),
    ];
    let message = format!("{} is too large to decide, so it has not been proved", title(rule));
    causes.into_iter().flatten().fold(Finding::new(rule.written.place, message), Finding::help)
}
