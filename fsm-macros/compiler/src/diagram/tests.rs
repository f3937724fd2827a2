use super::{End, arrows, standalone};
use crate::testing::{model, state};

#[test]
fn a_tag_or_a_star_gets_one_arrow_and_a_list_one_for_each_member() {
    let model = model("states A, B, C; tag T = A | B; T + Go => C; * + Stop => A; A | C + Hit => B; A + exit do f();");
    let [a, b, c] = ["A", "B", "C"].map(|name| End::State(state(&model, name)));
    let ends = arrows(&model).into_iter().map(|arrow| (arrow.from, arrow.to));
    assert_eq!(Vec::from_iter(ends), [(End::Tag(0), c), (End::Any, a), (a, b), (c, b)]);
}

#[test]
fn a_match_goes_through_a_choice() {
    let model = model("states A, B; A + Go if g => match n { 0 if h => B, _ => stay };");
    let [a, b] = ["A", "B"].map(|name| End::State(state(&model, name)));
    let found = arrows(&model).into_iter().map(|arrow| (arrow.from, arrow.label.join(" "), arrow.to));
    let choice = End::Choice(0);
    let expected = [(a, "Go if g match n", choice), (choice, "0 if h", b), (choice, "_", End::Stay(0))];
    assert_eq!(Vec::from_iter(found), expected.map(|(from, label, to)| (from, label.to_owned(), to)));
}

#[test]
fn a_label_stays_text() {
    let svg = standalone(&model(r#"states A, B; A + Go if s == "<b>" => B;"#));
    assert!(svg.contains("&#60;b&#62;") && !svg.contains("<b>"), "{svg}");
}
