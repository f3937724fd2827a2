//! Each `help:` that depends on the row, with the table that a user gets by following it.

use crate::messages;

/// `table` has `$` where `before` gets the help, which quotes `after`; and `after` gets no finding.
fn check(table: &str, before: &str, after: &str) {
    let found = messages(&table.replace('$', before));
    assert!(found.first().is_some_and(|message| message.contains(&format!("`{after}`"))), "{found:?}");
    let filled = after.replace("/* n */", "1");
    assert_eq!(messages(&table.replace('$', &filled)), [""; 0], "{after}");
}

#[test]
fn the_fix_for_missing_data_keeps_what_was_written() {
    let table = "#[fsm(allow(unreachable, dead_end))] machine;
        states Menu, Level(n: u8) { Cave(m: u8 = 0) { A, B } }, parallel Both { Legs { C, D }, Gun(n: u8) { E, F } };
        Menu + Go => $;";
    check(table, "history Cave", "Level(/* n */) { history Cave }");
    check(table, "Cave(x + 1) { B }", "Level(/* n */) { Cave(x + 1) { B } }");
    check(table, "D", "Both { D, Gun(/* n */) }");
    check(table, "Both { D }", "Both { D, Gun(/* n */) }");
    check(table, "Both { D, F }", "Both { D, Gun(/* n */) { F } }");
}

#[test]
fn the_fix_for_an_error_in_the_wrong_place_is_the_same_code_as_an_attempt() {
    let table = "error E; states A, final B; A + Go $;";
    check(table, "=> B do send(1)?", "try send(1)? => B");
    check(&table.replace('$', "$ => B"), "if send(1)? > 0", "try send(1)? > 0");
}

#[test]
fn a_second_exception_joins_the_first() {
    let table = "states A, B, final Dead; tag All = A | B | Dead; A + Go => B; B + Go => A; $ + Hit => Dead;";
    check(table, "All except B", "All except B | Dead");
}

#[test]
fn help_fits_the_kind_of_row() {
    for (rows, help) in [
        ("A + enter do f()?;", "add a line such as `error"),
        ("A + Hit => A(f()?);", "also needs a line such as `error"),
        ("A + enter do { f(); raise Go };", "`A + enter if condition raise Go`"),
        ("A + Hit do { f(); raise Go };", "match { work(); condition }"),
        ("A + tick do f(); A + tick if g() => B;", "with `update` for `tick`"),
        ("A + exit => B;", "give that row the target"),
        ("A + after(1s) => A do n += 1;", "turn `after` into `every` and write `*n`"),
        ("A | B + Hit => A; * + Hit => B;", "remove one of them"),
        ("* + tick if f() => B; * + tick if g() => A;", "the same in each `tick` row below"),
    ] {
        let found = messages(&format!("states A(n: u8 = 0), B; A + Go => B; B + Go => A; {rows}"));
        assert!(found.first().is_some_and(|message| message.contains(help)), "{rows}: {found:?}");
    }
}

#[test]
fn a_parents_done_is_no_way_out_of_a_leaf_that_is_not_final() {
    let found = messages(
        "states Job { Work, Lost, final Over }, final Sent;
        Work + Go => Over; Work + Drop => Lost; Job + done => Sent;",
    );
    assert!(matches!(&found[..], [only] if only.starts_with("`Lost` has no way out")), "{found:?}");
}
