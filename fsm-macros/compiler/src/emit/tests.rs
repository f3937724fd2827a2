//! A table pays only for what it uses. `tests/tests` runs the generated code, and has whole expansions.

use proc_macro2::{Ident, Span};

use super::Reader;
use super::common::form::{Form, Lookup};
use crate::pipeline::compile;
use crate::testing::with_plan;

fn expansion(table: &str) -> String {
    let compiled = compile(&Ident::new("fsm_core", Span::call_site()).into(), Reader::Compiler, table.parse().unwrap());
    compiled.into_tokens().to_string().replace(' ', "")
}

#[test]
fn a_lookup_is_for_a_machine_that_is_only_its_leaf() {
    let lookup = |table| with_plan(table, |plan| Form::choose(plan, false, false).lookup);
    assert!(lookup("states A, B; A + Go => B do f();") == Some(Lookup::Packed));
    assert!(lookup("states A, B, C, D, E, F, G, H, I, J, K; A + Go => B;") == Some(Lookup::Grid));
    for table in ["states A, B; A + Go if g => B;", "states A(n: u8), B; A + Go => B;", "states A; A + tick => A;"] {
        assert!(lookup(table).is_none(), "{table}");
    }
}

#[test]
fn each_part_of_the_runtime_comes_with_its_first_use() {
    let plain = "states A, B; A + Go if g() => B; B + Go => A;";
    for (row, part) in [
        ("A + after(1s) => B", "::LeafTime<"),
        ("A + every(1s) => B", "::Time<"),
        ("A + Open => push B", "::Stack<"),
        ("A + X raise Go", "queue."),
    ] {
        assert!(!expansion(plain).contains(part) && expansion(&format!("{plain} {row}")).contains(part), "{part}");
    }
}

#[test]
fn the_code_of_a_row_is_written_once_for_all_its_sources() {
    let code = expansion("states A, B, final C; A + Next => B; A | B + Go if ready() => C do work();");
    assert_eq!([code.matches("=ready();").count(), code.matches("{work();}").count()], [1, 1]);
}

#[test]
fn a_table_without_a_meaning_still_has_its_types() {
    let code = expansion("machine Hero; states A, A; events Go { x: u8 };");
    assert!(["compile_error", "HeroState", "enumHeroEvent"].iter().all(|part| code.contains(part)), "{code}");
}
