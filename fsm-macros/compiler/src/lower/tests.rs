use super::{
    Done, FaultKind, Keep, Known, Position, Reading, Step, When, always_matches, can_be_done, lower, visit_order,
};
use crate::limits::Budget;
use crate::model::{EventId, ROOT};
use crate::syntax::Hook;
use crate::testing::{model, names, state};

#[test]
fn a_move_leaves_as_little_as_it_can() {
    let model = model("states P { A, B }, Q; A + Go => B; A + Up => P; * + Any => B;");
    let (lowered, [p, b]) = (lower(&model, &mut Budget::default()).unwrap(), ["P", "B"].map(|it| state(&model, it)));
    let courses = |member: usize| {
        let courses = lowered.members[member].moves[0].courses.iter();
        Vec::from_iter(courses.map(|course| (course.when, course.position().unwrap(), course.entered().unwrap())))
    };
    assert_eq!(courses(0), [(When::Always, Position::ChildOf(p), b)]);
    assert_eq!(courses(1), [(When::Always, Position::ChildOf(ROOT), p)]);
    assert_eq!(courses(2), [(When::Inactive(p), Position::ChildOf(ROOT), p), (When::Always, Position::ChildOf(p), b)]);
}

#[test]
fn a_stack_is_kept_only_where_a_pop_can_follow() {
    let model = model("states A, B, C, D; A + Go => push B; B + Go => C; C + Go => pop; B + Quit => D;");
    let lowered = lower(&model, &mut Budget::default()).unwrap();
    for (member, name, keep) in [(1, "C", Keep::Older), (3, "D", Keep::Nothing)] {
        let steps = &lowered.members[member].moves[0].courses[0].steps;
        assert_eq!(steps[1], Step::Discard { entered: state(&model, name), keep });
    }
}

#[test]
fn a_member_without_a_meaning_is_left_out() {
    let model = model("states A, final B, P { C }; A | B + Go => A; A + Back => pop; P + done => B;");
    let lowered = lower(&model, &mut Budget::default()).unwrap();
    assert_eq!(names(&model, lowered.members.iter().map(|member| member.source)), "A");
    let kinds = lowered.faults.into_iter().map(|fault| fault.kind);
    assert!(kinds.eq([FaultKind::FromFinal, FaultKind::NothingToPop, FaultKind::NeverDone]));
}

#[test]
fn a_row_always_matches_if_each_of_its_conditions_is_sure() {
    let model = model(
        "states A, B; events Go(u8);
        A + Go(_); A + Go(n); A + Go(1); A + Go(1) | Go; A + Go if true; * except B + Go; A + Go => push B;",
    );
    let matching =
        |known| Vec::from_iter(model.rows.iter().filter(|row| always_matches(row, known)).map(|it| it.index));
    let known = Known { event: Some(EventId(0)), ..Known::default() };
    assert_eq!(matching(known), [0, 1, 3]);
    assert_eq!(matching(Known { reading: Reading::NamesMayBeConstants, ..known }), [0, 3]);
    assert_eq!(matching(Known::all_but_code(known.event)), [0, 1, 3, 5, 6]);
}

#[test]
fn a_parallel_state_is_done_when_all_its_regions_are() {
    let model = model("states parallel P { L { A, final B }, R { C, final D } }, parallel Q { final E, F };");
    let [p, q, b, d] = ["P", "Q", "B", "D"].map(|name| state(&model, name));
    let done = Done::of(&model.tree, p);
    assert_eq!(done.holds(&|state| Some(state == b || state == d)), Some(true));
    assert_eq!(done.holds(&|state| (state == b).then_some(true)), None);
    assert_eq!(done.holds(&|state| (state == b).then_some(false)), Some(false));
    assert!(can_be_done(&model.tree, p, &|_| true) && !can_be_done(&model.tree, q, &|_| true));
}

#[test]
fn leaving_undoes_entering() {
    let model = model("states parallel P { L { A }, R };");
    let all = Vec::from_iter(model.tree.subtree(state(&model, "P")));
    assert_eq!(names(&model, visit_order(&model.tree, Hook::Enter, &all)), "P L A R");
    assert_eq!(names(&model, visit_order(&model.tree, Hook::Exit, &all)), "R A L P");
}
