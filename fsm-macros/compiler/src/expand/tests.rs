use proc_macro2::{Delimiter, Group, Ident, Span, TokenTree};

use super::answers::Question;
use super::{Answers, Carried, flatten};
use crate::findings::Findings;
use crate::syntax::Table;
use crate::testing::{messages, tokens};

fn flat(table: &str, answers: &Answers) -> Result<Table, Question> {
    let (core, findings) = (Ident::new("fsm_core", Span::call_site()).into(), &mut Findings::default());
    let flat = flatten(&core, &tokens(table), answers, findings)?;
    assert_eq!(messages(findings), [""; 0]);
    Ok(flat.table)
}

fn asked(table: &str, answers: &Answers) -> Vec<String> {
    let (Question::Conditions(asked) | Question::Parts(asked)) = flat(table, answers).err().unwrap();
    asked.iter().map(|it| it.to_string().replace(' ', "")).collect()
}

/// What the macro of a part would answer.
fn part(table: &str) -> TokenTree {
    let carried = Answers::default().with_table(&tokens(table));
    Group::new(Delimiter::Parenthesis, quote::quote!(id #carried)).into()
}

#[test]
fn each_condition_is_asked_once_and_then_each_part_that_is_on() {
    let table = "states A, #[cfg(a)] B; #[cfg(not(b))] use x::P; #[cfg(a)] use Q as B; use Q; use R;";
    assert_eq!(asked(table, &Answers::default()), ["a", "not(b)"]);
    assert_eq!(asked(table, &Answers { conditions: vec![true, false], parts: Vec::new() }), ["Q", "R"]);
}

#[test]
fn a_cfg_within_a_rows_code_is_left_to_rustc() {
    let table = flat("states A; A + Go do { #[cfg(a)] run(); }", &Answers::default()).ok().unwrap();
    assert_eq!(table.rows.len(), 1);
}

#[test]
fn rows_stand_where_their_use_does_and_know_which_it_is() {
    let answers = Answers { conditions: Vec::new(), parts: vec![part("part P; * + One => stay; * + Two => stay;")] };
    let table = flat("states A; A + Go => A; use P; A + Stop => A; use P;", &answers).ok().unwrap();
    assert!(table.rows.iter().map(|row| row.origin.label()).eq(["", "P::", "P::", "", "P#2::", "P#2::"]));
}

#[test]
fn as_puts_the_leafs_name_before_states_tags_and_data() {
    let parts = vec![part("part P; states Up(hits: u8 = 0); tag Busy = Up;")];
    let mut table = flat("states BigBite; use P as BigBite;", &Answers { conditions: Vec::new(), parts }).ok().unwrap();
    let tag = table.tags[0].name.to_string();
    let child = &table.top_level()[0].children[0];
    let names = [child.name.to_string(), child.data[0].name.to_string(), tag];
    assert_eq!(names, ["BigBiteUp", "big_bite_hits", "BigBiteBusy"]);
}

#[test]
fn a_part_with_mistakes_carries_no_table() {
    let answer = Group::new(Delimiter::Parenthesis, "\"id\"".parse().unwrap()).into();
    assert!(Carried::read(&answer, Span::call_site()).is_some_and(|it| it.id == "id" && it.table.is_none()));
}
