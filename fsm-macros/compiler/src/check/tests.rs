//! Where each warning begins and ends. `tests/ui` has the words of every finding.

use super::check;
use crate::analyse::raises;
use crate::findings::Lint;
use crate::limits::Budget;
use crate::testing::with_plan;

/// Each table, after `head`, gets just that warning if it is in `warned`, and no finding if it is in `fine`.
#[track_caller]
fn assert_warns(lint: Lint, head: &str, warned: &[&str], fine: &[&str]) {
    for rows in warned.iter().chain(fine) {
        let found = with_plan(&format!("#[fsm(allow(unreachable, dead_end))] {head} {rows}"), |plan| {
            let budget = &mut Budget::default();
            check(plan, &raises::analyse(plan, budget).unwrap(), budget).unwrap().list
        });
        let kinds = Vec::from_iter(found.iter().map(|finding| (finding.lint, finding.is_error())));
        assert_eq!(kinds, Vec::from_iter(warned.contains(rows).then_some((Some(lint), false))), "{rows}");
    }
}

#[test]
fn a_timer_that_another_always_outruns() {
    let warned = [
        "A + after(1s) => C; A + after(2s) => B;",
        "A + after(2s) => B; A + after(1s) => C;",
        "A + after(1s) => C; A + after(1000ms) => B;",
        "A + every(3 ticks) => A; A + after(4 ticks) => B;",
        "P + after(1s) => C; A + after(2s) => B;",
    ];
    let fine = [
        "A + after(1s) if g => C; A + after(2s) => B;",
        "A + after(1s) do f(); A + after(2s) => B;",
        "A + after(1 ticks) => C; A + after(2s) => B;",
        "A + after(t) => C; A + after(2s) => B;",
        "A + after(1s) => B; P + after(2s) => C;",
        "A + after(1s) => push B; B + Back => pop; A + after(2s) => C;",
        "A + after(1s) => C; #[fsm(allow(shadowed))] A + after(2s) => B;",
    ];
    assert_warns(Lint::Shadowed, "machine; states P { A, B }, C;", &warned, &fine);
}

#[test]
fn a_pattern_that_earlier_ones_cover() {
    let warned = [
        "A + K(10..) => B; A + K(50..) => C;",
        "A + K(Some(_a)) => B; A + K(Some(_b)) => C;",
        "A + K(1) => B; A + K(2) => B; A + K(1 | 2) => C;",
        "A + K(true) => B; A + K(false) => B; A + K => C;",
        "P + K(\"a\" | \"b\") => C; A + K(\"a\") => B;",
    ];
    let fine = [
        "A + K(50..) => B; A + K(10..) => C;",
        "A + K(10..) if g => B; A + K(50..) => C;",
        "A + K(Some(MAX)) => B; A + K(Some(1)) => C;",
        "A + K(1) => B; A | B + K(1) => C;",
        "P except A + K(1) => C; P + K(1) => B;",
    ];
    assert_warns(Lint::Shadowed, "machine; states P { A, B }, C; events K(T);", &warned, &fine);
}

#[test]
fn a_stay_arm_that_hides_a_tick_row() {
    let warned = ["A + tick if g => match x { 0 => B, _ => stay }; A + tick if h => C;"];
    let fine = [
        "A + tick if h => C; A + tick if g => match x { 0 => B, _ => stay };",
        "A + tick if g => match x { 0 => B, _ => stay }; B + tick if h => C;",
    ];
    assert_warns(Lint::Shadowed, "machine; states A, B, C;", &warned, &fine);
}

#[test]
fn a_stay_arm_that_spends_its_trigger() {
    let warned = ["A + after(1s) => match x { 0 => C, _ => stay };", "P + done => match x { 0 => C, _ => stay };"];
    let fine = ["A + every(1s) => match x { 0 => C, _ => stay };", "A + after(1s) => match x { 0 => C, _ => A };"];
    assert_warns(Lint::Spent, "machine; states P { A, final B }, C;", &warned, &fine);
}

#[test]
fn a_change_that_its_own_row_drops() {
    let warned = [
        "A + Go => B do n += 1;",
        "A + Go => A do p.x = 1;",
        "A + Go => A do v.push(1);",
        "A + Go => B do v[0] = 1;",
        "A + Go => match x { _ => B do n = n + 1 };",
    ];
    let fine = [
        "A + Go do *n += 1;",
        "A + Go => B do { n += 1; n = report(n); };",
        "A + Go => B do { v.push(1); send(v) };",
        "A + Go => B do send(v.pop());",
        "A + Go => B do p.announce();",
        "A + Go => B do { let mut n = 0; n += 1; };",
    ];
    assert_warns(Lint::Unused, "machine; states A(n: u8 = 0, p: P = P, v: Vec<u8> = vec![]), B;", &warned, &fine);
}

#[test]
fn a_payload_that_needs_two_lifetimes() {
    let warned = ["events E(&mut Ui<'_>);", "events E { text: &mut &str };", "events E(Option<&mut Vec<&u8>>);"];
    let fine =
        ["events E(&mut Ui<'u>);", "events E(&Ui<'_>);", "events E(&mut &'static str);", "events E(&mut fn(&u8));"];
    assert_warns(Lint::OneLifetime, "machine<'u>; states A(s: &'u str); A + E;", &warned, &fine);
}

#[test]
fn an_event_that_is_deferred_and_never_taken() {
    let warned = [
        "A + Sned => defer; B + Send => A;",
        "A + Send | Sned => defer; B + Send => A;",
        "A + Send => defer; B + Send => defer for 1s;",
        "A + Send => defer; B + Send => reject;",
        "A + Go => B raise Send; B + Send => defer;",
        "events Send; A + Send => defer;",
    ];
    let fine = [
        "A + Send => defer; B + Send => A;",
        "A + Send => defer; B + Send do f();",
        "A + Send => defer; B + * => A;",
        "events Go, Other; A + Go => B; A + * => defer;",
        "A + Send => reject;",
        "#[fsm(allow(unused))] A + Send => defer;",
        "events #[fsm(allow(unused))] Send; A + Send => defer;",
    ];
    assert_warns(Lint::Unused, "machine; states A, B;", &warned, &fine);
}
