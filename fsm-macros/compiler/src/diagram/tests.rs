use super::captions::Clause;
use super::sheets::sheets;
use super::text::wrapped;
use super::{Caption, Chart, Host, standalone};
use crate::testing::model;

fn lines(captions: &[Caption]) -> String {
    let line = |caption: &Caption| Vec::from_iter(caption.clauses.iter().map(Clause::written)).join(" ");
    Vec::from_iter(captions.iter().map(line)).join(" / ")
}

/// Each arrow, and then each node that has captions.
fn chart(table: &str) -> Vec<String> {
    let model = model(table);
    let chart = Chart::of(&model);
    let arrows = chart.arrows.iter().map(|arrow| {
        format!("{} > {}: {}", chart.reference_to(arrow.from), chart.reference_to(arrow.to), lines(&arrow.captions))
    });
    let nodes = chart.nodes.iter().filter(|node| !node.captions.is_empty());
    arrows.chain(nodes.map(|node| format!("{}: {}", node.name, lines(&node.captions)))).collect()
}

#[test]
fn a_tag_or_a_star_is_one_node_and_a_list_joins() {
    let found = chart("states A, B, C; tag T = A | B; T + Go => C; * + Stop => A; A | C + Hit => B; C | A + Run => C;");
    let joined = ["A > A | C: ", "C > A | C: ", "A | C > B: Hit", "A | C > C: Run"];
    assert_eq!(found, [&["tag T > C: Go", "* any state > A: Stop"][..], &joined].concat());
}

#[test]
fn each_row_has_a_line_of_its_own() {
    let found = chart("states A, B; A + Go if g => B do f(); A + Go => B; A + Run try h() => B raise Go;");
    assert_eq!(found, ["A > B: Go if g do f() / Go else / Run try h() raise Go"]);
}

#[test]
fn what_stays_is_said_in_its_state() {
    let found = chart("states A, B; A + enter do f(); A | B + Go => defer; B + Run => reject; B + Hop => stay;");
    assert_eq!(found, ["A: enter do f() / Go => defer", "B: Go => defer / Run => reject / Hop => stay"]);
}

#[test]
fn a_match_goes_through_a_choice() {
    let found = chart("states A, B; A + Go if g => match n { 0 if h => B, _ => stay };");
    assert_eq!(
        found,
        ["A > match of A + Go: Go if g match n", "match of A + Go > B: 0 if h", "match of A + Go > stay: _"]
    );
}

#[test]
fn a_target_in_two_regions_forks() {
    let found = chart("states O, parallel P { L { A, B }, R { X, Y } }; O + Go => P { B, Y };");
    assert_eq!(found, ["B, Y > B: ", "B, Y > Y: ", "O > B, Y: Go"]);
}

#[test]
fn a_line_breaks_before_an_operator_and_loses_nothing() {
    assert_eq!(wrapped("if body.on_ground && body.vy <= 0.0", 24, 8), ["if body.on_ground", "&& body.vy <= 0.0"]);
    for text in ["x".repeat(100), "商品与描述不符".repeat(9)] {
        let lines = wrapped(&text, 20, 0);
        assert!(lines.concat() == text && lines.iter().all(|line| super::text::fits(line, 20)), "{lines:?}");
    }
}

#[test]
fn a_long_guard_becomes_a_note() {
    let guard = ["a_long_condition"; 12].join(" && ");
    let model = model(&format!("states A, B; A + Go if {guard} => B;"));
    let figure = sheets(&Chart::of(&model)).remove(0).figure;
    assert_eq!(figure.lines[1].label.0[0].lines[0].text(), "Go if [1]");
    assert_eq!(figure.notes, [format!("Go if {guard}")]);
}

#[test]
fn the_legend_has_only_the_marks_that_are_used() {
    let svg = |target| standalone(&model(&format!("states A, P {{ B, C }}; A + Go => {target};")), Host::File);
    assert!(svg("deep history P").contains("Deep history") && !svg("P").contains("Deep history"));
}

#[test]
fn a_label_stays_text() {
    let svg = standalone(&model(r#"states A, B; A + Go if s == "<b>" => B;"#), Host::File);
    assert!(svg.contains("&#60;b&#62;") && !svg.contains("<b>"), "{svg}");
}
