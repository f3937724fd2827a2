//! `exhaustive` against a look at every combination of active states.

use fsm_reference::{Chart, Jump, Pattern, ROOT, Row, Trigger};
use fsm_tests::compiled::expand;

pub fn check(chart: &Chart) {
    // Whether a `push` or a `pop` always matches is tested by hand.
    let mut chart = chart.clone();
    chart.rows.retain(|row| !matches!(row.arms[0].0, Jump::Push(_) | Jump::Pop));
    let reports = expand(&chart.text("exhaustive", false)).reports;
    // Those rows may have hidden a cycle.
    if reports.iter().any(|report| report.message.contains("can lead to itself")) {
        return;
    }
    let message =
        String::from_iter(reports.iter().map(|it| it.message.as_str()).filter(|it| it.contains("always matches")));
    for event in 0..chart.payloads.len() {
        let open =
            Vec::from_iter(combinations(&chart, ROOT).into_iter().filter(|active| !is_met(&chart, event, active)));
        let line = message.lines().find_map(|line| line.strip_prefix(&format!("  `E{event}` is missing in ")));
        let is_listed = |leaf: &usize| line.is_some_and(|it| it.contains(&format!("`S{leaf}`")));
        let needs_row = |active: &&Vec<usize>| active.iter().any(|&state| chart.is_open_leaf(state));
        let is_cut_short = line.is_some_and(|line| line.contains("more"));
        assert!(
            open.iter().filter(needs_row).all(|it| is_cut_short || it.iter().any(is_listed)),
            "E{event}: {message}"
        );
        let is_open = |leaf: &usize| open.iter().any(|active| active.contains(leaf));
        assert!(chart.leaves().into_iter().filter(is_listed).all(|leaf| is_open(&leaf)), "E{event}: {message}");
    }
}

/// Each set of states that can be active in `state`.
fn combinations(chart: &Chart, state: usize) -> Vec<Vec<usize>> {
    let (declared, mut all) = (&chart.states[state], vec![vec![state]]);
    let joined = |outer: &[Vec<usize>], inner: &[Vec<usize>]| {
        Vec::from_iter(outer.iter().flat_map(|outer| inner.iter().map(move |inner| [&outer[..], inner].concat())))
    };
    if declared.is_parallel || declared.children.is_empty() {
        declared.children.iter().for_each(|&region| all = joined(&all, &combinations(chart, region)));
        return all;
    }
    joined(&all, &Vec::from_iter(declared.children.iter().flat_map(|&child| combinations(chart, child))))
}

fn is_met(chart: &Chart, event: usize, active: &[usize]) -> bool {
    let is_sure = |row: &Row| {
        row.guard.is_none() && row.attempt.is_none() && !matches!(row.trigger, Trigger::Events(_, Pattern::Below(_)))
    };
    let applies = |row: &Row| {
        chart.members(row).iter().any(|it| active.contains(it)) && !row.except.iter().any(|it| active.contains(it))
    };
    chart.rows.iter().any(|row| row.is_on(event) && is_sure(row) && applies(row))
}
