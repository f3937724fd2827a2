//! Writes the tables on which counterexamples are replayed. With `FSM_RULES=1`, the seeds are set as for `agreement`.

use crate::seeds::{ALLOWED, repaired, setting};

const ORDINARY_SEEDS: std::ops::Range<u64> = 0..20;

pub fn tables() -> String {
    let first = setting("FSM_FIRST_SEED").unwrap_or(0);
    let count = setting("FSM_TABLES").filter(|_| setting("FSM_RULES") == Some(1));
    count.map_or(ORDINARY_SEEDS, |count| first..first + count).map(module).collect()
}

fn module(seed: u64) -> String {
    let mut chart = fsm_reference::ruled(seed);
    let repaired = match repaired(&mut chart, "", seed) {
        Ok(repaired) => repaired,
        Err(failing_test) => return failing_test,
    };
    let events = (0..chart.payloads.len()).map(|event| format!("Event::{}, ", chart.event_text(event, "0", "")));
    let switch = |is_on: bool| if is_on { "on" } else { "" };
    format!(
        "#[allow(unused_variables, unused_parens, clippy::question_mark, clippy::unit_arg)]
mod seed_{seed} {{
fsm_core::fsm! {{\n{}}}
player! {{ seed {seed} cut_rows {:?} events [{}] error [{}] clock [{}] defer [{}] }}
}}\n",
        chart.taped().text_for_tapes(ALLOWED),
        repaired.cut_rows,
        String::from_iter(events),
        switch(chart.has_error),
        switch(chart.keeps_time()),
        switch(repaired.expansion.tokens.to_string().contains("fn clear_deferred")),
    )
}
