//! Raised events that could go on for ever, or pile up.

use crate::analyse::raises::{Link, Raises};
use crate::analyse::{Plan, Signal};
use crate::findings::{Finding, Findings, Place};
use crate::limits;

const STEPS_SHOWN: usize = 12;

pub fn check(plan: &Plan, raises: &Raises, findings: &mut Findings) {
    for cycle in &raises.cycles {
        let Some(last) = cycle.last() else { continue };
        let start = name(plan, last.raised);
        let mut message = format!("{start} can lead to itself, so handling it might never end");
        for link in cycle.iter().take(STEPS_SHOWN) {
            message += &format!("\nnote: {}", step(plan, link));
        }
        if cycle.len() > STEPS_SHOWN {
            message += &format!("\nnote: {} more steps lead back to {start}", cycle.len() - STEPS_SHOWN);
        }
        let place = last.span.map_or(plan.model.rows[last.row].written.head, Place::from);
        let help = "guards and states do not count here; raise a different event, \
            or let a `tick` row or a timer take one of the steps";
        findings.add(Finding::new(place, message).help(help));
    }
    if raises.cycles.is_empty() && raises.queue > limits::QUEUE {
        let row = &plan.model.rows[raises.busiest_row.unwrap_or(0)];
        let finding = Finding::new(
            row.written.head,
            format!("from here, more than {} raised events could be waiting at once", limits::QUEUE),
        );
        findings.add(
            finding
                .help("events that each raise several more multiply; shorten the chain, or raise fewer at each step"),
        );
    }
}

fn name(plan: &Plan, signal: Signal) -> String {
    match signal {
        Signal::Event(event) => format!("`{}`", plan.model.event(event).name),
        Signal::Done(state) => format!("`done` of `{}`", plan.tree[state].name),
    }
}

fn step(plan: &Plan, link: &Link) -> String {
    let row = &plan.model.rows[link.row].written;
    let row = format!("`{} + {}`", row.source, row.trigger);
    match (link.raised, link.hook) {
        (Signal::Done(state), _) => format!("{row} makes `{}` done", plan.tree[state].name),
        (raised, None) => format!("{row} raises {}", name(plan, raised)),
        (raised, Some(hook)) => {
            let hook = &hook.written;
            format!("{row} runs the hook `{} + {}`, which raises {}", hook.source, hook.trigger, name(plan, raised))
        }
    }
}
