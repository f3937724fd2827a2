//! What parts and conditions expand to, and how that grows.

use fsm_compiler::Reader;
use fsm_tests::large::each;
use fsm_tests::program::{DIVIDER, Program};
use fsm_tests::samples;

use crate::messages;

fn expanded(reader: Reader, tables: &str) -> String {
    Program::last_of(reader, tables).tokens.to_string()
}

#[test]
fn each_table_of_the_sample_is_sound() {
    let tables = Vec::from_iter(samples::PARTS.split(DIVIDER));
    for end in 1..=tables.len() {
        assert_eq!(messages(&tables[..end].join(DIVIDER)), [""; 0], "table {end}");
    }
    assert!(expanded(Reader::Compiler, samples::PARTS).contains("LeftSecondStrike"));
}

#[test]
fn what_is_switched_off_leaves_no_trace() {
    let with = "states A, #[cfg(false)] B, #[cfg(true)] C; events Go, #[cfg(false)] Cheat;
        A | B + Go | Cheat => C; C + Go => A; #[cfg(false)] A + Cheat => B;";
    let without = "states A, C; events Go; A + Go => C; C + Go => A;";
    assert_eq!(expanded(Reader::Compiler, with), expanded(Reader::Compiler, without));
}

const STUNNABLE: &str = "pub part Stunnable(hp: &mut u32);
    states Stunned;
    events Hit(u32);
    * + Hit(damage) if damage < *hp => push Stunned do *hp -= damage;
    Stunned + after(300ms) => pop;";

#[test]
fn a_part() {
    let mut file: syn::File = syn::parse2(Program::last_of(Reader::Compiler, STUNNABLE).tokens).unwrap();
    // The carrier's name is a hash of where it stands.
    file.items.retain(|item| !matches!(item, syn::Item::Macro(_) | syn::Item::Use(_)));
    insta::assert_snapshot!(prettyplease::unparse(&file));
}

#[test]
fn a_part_has_a_diagram_in_rustdoc_and_its_host_links_to_it() {
    assert!(expanded(Reader::Rustdoc, STUNNABLE).contains("<svg"));
    let host = format!("{STUNNABLE}{DIVIDER}machine(hp: &mut u32); states Idle; use parts::Stunnable(hp);");
    assert!(expanded(Reader::Rustdoc, &host).contains("type@parts::Stunnable"));
}

#[test]
fn uses_that_multiply_are_refused_with_one_error() {
    let doubling = each(12, DIVIDER, |level| format!("part P{}; use P{level}; use P{level};", level + 1));
    let mut program = Program::default();
    let tables = ["part P0; * + Go => stay;"].into_iter().chain(doubling.split(DIVIDER));
    let reports = tables.flat_map(|table| program.add(Reader::Compiler, table.parse().unwrap()).reports);
    let messages = Vec::from_iter(reports.map(|report| report.message));
    assert!(matches!(&messages[..], [only] if only.contains("more than 1024 `use`s")), "{messages:?}");
}

#[test]
fn generated_code_grows_in_line_with_the_uses() {
    let size = |count| {
        let states = each(count, ", ", |index| format!("S{index}x"));
        let rows = each(count, " ", |index| {
            format!("use Attack(world, 1s, 2) as S{index}x; S{index}x + done => S{}x;", (index + 1) % count)
        });
        let attack = samples::PARTS.split(DIVIDER).next().unwrap();
        let tables = format!("{attack}{DIVIDER}machine(world: &mut World); states {states}; {rows}");
        assert_eq!(messages(&tables), [""; 0]);
        expanded(Reader::Compiler, &tables).len()
    };
    assert!(size(40) < size(4) * 12);
}

/// rust-analyzer offers only the variables that the expansion has before a name is complete.
#[test]
fn half_typed_code_has_every_variable_in_scope() {
    for row in ["A + Go if §", "A + Go do §", "A + after(§) => A", "A + Go => match § { _ => stay }"] {
        let [plain, marked] = ["typed", "typedmarker"].map(|typed| {
            let part = format!("part P(damage: u32); states A(hits: u8 = 0); {}", row.replace('§', typed));
            expanded(Reader::Compiler, &part).replace(' ', "")
        });
        let (before, _) = marked.split_once("marker").unwrap();
        assert!(plain.starts_with(before) && before.contains("let(damage,hits,):"), "{row}");
    }
}
