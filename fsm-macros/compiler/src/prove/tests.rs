use super::slice::{Precision, Slice};
use crate::model::ROOT;
use crate::testing::{names, state, with_plan};

/// The parents whose child matters to `watched`.
fn followed(rows: &str, watched: &str) -> String {
    let table = format!(
        "error E; states parallel P {{ A {{ A1, A2 }}, B {{ B1, B2, final B3 }} }}, Out; A1 + Go => A2; {rows}"
    );
    with_plan(&table, |plan| {
        let slice = Slice::new(plan, &[state(plan.model, watched)], Precision::Exact);
        names(plan.model, plan.tree.ids().filter(|&it| it != ROOT && slice.follows[it.0]))
    })
}

#[test]
fn a_region_that_cannot_affect_a_state_is_left_out() {
    for rows in [
        "B1 + Go => B2;",
        "B1 + Go if x() => push B2; B2 + Back => pop;",
        "B1 + Other => defer; B2 + Other => B1;",
        "B1 except A2 + Go => B2 raise Other; B2 + Other => B1;",
        "B1 + Go try x()? => B2;",
        "* + Reset => P; B1 + Reset => B2;",
    ] {
        assert_eq!(followed(rows, "A2"), "P A", "{rows}");
    }
    assert_eq!(followed("P + Quit => Out;", "Out"), "");
}

#[test]
fn one_that_can_is_kept() {
    for rows in [
        "B1 + Quit => Out;",
        "B1 + Other raise Go;",
        "B2 + enter raise Go;",
        "A2 except B2 + Go => A1;",
        "B1 + Other => stay; * + Other => A1;",
        "B1 + Other => B2; A2 + Other => Out;",
        "B1 | A2 + Other => stay; A2 + Other => A1;",
        "B1 + Other try x()?; A2 + Other => A1;",
        "B1 + Go => defer;",
    ] {
        assert_eq!(followed(rows, "A2"), "P A B", "{rows}");
    }
}
