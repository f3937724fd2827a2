use super::{ROOT, build};
use crate::limits::Budget;
use crate::testing::{messages, model, names, parsed, state};

const STATES: &str = "states Menu, parallel Body { Legs { Stand, Walk }, Gun }; tag Still = Menu | Stand;";

#[test]
fn the_tree_is_numbered_parents_first() {
    let model = model(STATES);
    let (tree, [menu, body, stand, walk, gun]) =
        (&model.tree, ["Menu", "Body", "Stand", "Walk", "Gun"].map(|name| state(&model, name)));
    assert_eq!(names(&model, tree.subtree(body)), "Body Legs Stand Walk Gun");
    assert_eq!(names(&model, tree.path(ROOT, walk)), "Body Legs Walk");
    assert_eq!((tree.common_ancestor(walk, gun), tree.common_ancestor(menu, gun)), (body, ROOT));
    assert!(tree.are_orthogonal(walk, gun) && !tree.are_orthogonal(walk, stand));
}

#[test]
fn a_source_stands_for_its_members() {
    let model = model(&format!("{STATES} Still | Gun + Go => Menu; * + Stop => Menu; * + enter do f();"));
    let sources = |row: usize| model.rows[row].sources.iter().map(|source| source.state);
    assert_eq!(names(&model, sources(0)), "Menu Stand Gun");
    assert!(sources(1).eq([ROOT]));
    assert_eq!(names(&model, sources(2)), "Menu Stand Walk Gun");
}

#[test]
fn events_that_are_not_declared_come_in_the_order_of_their_first_use() {
    let model = model("states A; A + Zed => A; A + Go | Zed raise Went;");
    assert!(model.events.iter().map(|event| &event.name).eq(["Zed", "Go", "Went"].iter()));
}

#[test]
fn a_row_with_an_unknown_name_is_left_out_and_each_use_is_reported() {
    let (table, mut findings) = parsed("states A, B; Old + Go => B; B + Go => Old; A + Go => B;");
    let model = build(table, &mut Budget::default(), &mut findings).unwrap();
    assert_eq!(messages(&findings), ["unknown state `Old`"; 2]);
    assert!(model.rows.iter().map(|row| row.text()).eq(["A + Go => B"]));
}
