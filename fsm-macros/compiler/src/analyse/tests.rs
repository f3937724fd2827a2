use super::cells::{Work, cells};
use super::reach::Reach;
use super::{keeping, outcomes, raises, ways};
use crate::limits::Budget;
use crate::model::ROOT;
use crate::syntax::Hook;
use crate::testing::{names, state, with_plan};

#[test]
fn a_member_is_live_unless_earlier_rows_always_match_first() {
    with_plan("states A, B; A + Go if g => B; A + Go => B; A | B + Go => A;", |plan| {
        let live = plan.live_members().map(|member| (member.row.index, names(plan.model, [member.source])));
        assert_eq!(Vec::from_iter(live), [(0, "A".into()), (1, "A".into()), (2, "B".into())]);
    });
}

#[test]
fn a_stack_has_room_for_the_longest_chain_of_pushes() {
    with_plan("states A, B, C; A + Go => push B; B + Go => push C; B | C + Back => pop;", |plan| {
        let stack = &plan.stacks[&ROOT];
        assert_eq!((stack.room, stack.is_never_full), (2, true));
        assert_eq!(names(plan.model, stack.savable.iter().copied()), "A B");
    });
}

#[test]
fn siblings_share_slots_and_regions_do_not() {
    with_plan("states parallel P { L { A, B }, R }; A + after(1s) => B; B + after(1s) => A; R + every(1s);", |plan| {
        assert_eq!((plan.slots.lanes.total(), plan.slots.timers.total()), (2, 2));
    });
}

#[test]
fn the_queue_counts_what_hooks_and_raised_events_raise() {
    let table = "states A, B; A + Go => B raise X; B + enter raise X; B + X raise Y raise Y; B + Y;";
    with_plan(table, |plan| {
        let raises = raises::analyse(plan, &mut Budget::default()).unwrap();
        assert_eq!((raises.queue, raises.cycles.len()), (4, 0));
    });
}

#[test]
fn a_cycle_is_found_through_an_exit_hook() {
    with_plan("states A, B; A + Go => B; A + exit raise Go;", |plan| {
        let cycles = raises::analyse(plan, &mut Budget::default()).unwrap().cycles;
        assert!(matches!(&cycles[..], [only] if only[0].hook.is_some_and(|hook| hook.index == 1)));
    });
}

#[test]
fn a_typed_call_ends_where_its_raised_events_do() {
    with_plan("states A, B, C, D; A + Go if g => B raise On; B + On if h => C; B + On => D;", |plan| {
        let budget = &mut Budget::default();
        let outcomes = outcomes::analyse(plan, &raises::analyse(plan, budget).unwrap(), budget).unwrap();
        let (_, go) = &outcomes.of_leaf[&state(plan.model, "A")][0];
        assert_eq!((names(plan.model, go.leaves.iter().copied()).as_str(), go.may_reject), ("C D", true));
    });
}

#[test]
fn only_live_rows_reach_a_state() {
    with_plan("states A, P { B, C }, D; A + Go => P; A + Go => D; C + Go => A;", |plan| {
        let reach = Reach::new(plan, &mut Budget::default()).unwrap();
        assert_eq!(names(plan.model, plan.tree.ids().filter(|state| !reach.reached[state.0])), "C D");
    });
}

#[test]
fn a_cell_is_a_move_with_its_states_filled_in() {
    with_plan("states P { A }, B; P + Go => B;", |plan| {
        let [p, a, b] = ["P", "A", "B"].map(|name| state(plan.model, name));
        let (cells, exit) = (cells(plan).unwrap(), |state| Work::Hooks(Hook::Exit, state));
        assert_eq!(cells[0][&a].work, [exit(a), exit(p), Work::Act, Work::Activate, Work::Hooks(Hook::Enter, b)]);
        assert!(cells[0][&a].next == b && !cells[0].contains_key(&b));
    });
    assert!(with_plan("states A, B; A + Go if g => B;", |plan| cells(plan).is_none()));
}

#[test]
fn a_region_stands_by_unless_a_defer_or_an_except_concerns_it() {
    let states = "states parallel P { Net { Down, Up }, parallel Hud { Map { M, N }, Bag }, Lamp { Off, On } }, Q;";
    for (rows, expected) in [
        ("Down + Send => defer; Off + Send => On; Lamp except Off + Send => Off;", "Hud Lamp"),
        ("Down | Bag + Send => defer;", "Map Lamp"),
        ("Down | Hud + Send => defer;", "Lamp"),
        ("Down + Send => defer; Net except On + Send => Up; Net except M + Other => Up;", "Hud"),
        ("Q + Send => defer; Down + Send => Up;", "Net Hud Lamp"),
        ("* + Send => defer;", ""),
    ] {
        with_plan(&format!("{states} {rows}"), |plan| {
            assert_eq!(names(plan.model, keeping::bystanders(plan)), expected, "{rows}");
        });
    }
}

/// The rows that enter `name`, that leave it, and that stay in it.
fn ways_of(table: &str, name: &str) -> [Vec<usize>; 3] {
    with_plan(table, |plan| {
        let ways = ways::analyse(plan, &mut Budget::default()).unwrap().swap_remove(state(plan.model, name).0);
        [ways.entering, ways.leaving, ways.staying].map(Vec::from_iter)
    })
}

#[test]
fn the_ways_of_a_state_are_those_that_can_be_taken() {
    let nested =
        "states A, P { B, C }, D; A + Go => P; B + Stop => A; P + Stop => D; B + Next => C; D + Back => history P;";
    let stack =
        "states A, B, Pause; A + Go => B; A + Esc => push Pause; Pause + Esc => pop; * + Hit do f(); * + Reset => A;";
    let regions = "states parallel P { L { A, B }, R { X, Y } }, Out; \
        A + Go => B; X + Go => Out; X + Flip => Y; B + Poke do f(); Y + Poke => Out; X except B + Quit => Out;";
    let done = "states P { A, final F }, Out; A + Go => F; P + done => Out; * + Home => A;";
    let outer_pop = "states A, parallel P { L { B, C }, R }; A + Go => push P; B + Go => push C; C + Back => pop;";
    let cases: [(_, _, [&[usize]; 3]); 13] = [
        (nested, "B", [&[0, 4], &[1, 3], &[]]),
        (nested, "C", [&[3, 4], &[2], &[]]),
        (nested, "P", [&[0, 4], &[1, 2], &[]]),
        (stack, "A", [&[2, 4], &[0, 1, 4], &[3]]),
        (stack, "B", [&[0], &[4], &[3]]),
        (stack, "Pause", [&[1], &[2, 4], &[3]]),
        (regions, "A", [&[], &[0, 4, 5], &[]]),
        (regions, "B", [&[0], &[1, 4], &[3]]),
        (regions, "P", [&[], &[1, 4, 5], &[]]),
        (done, "A", [&[2], &[0, 2], &[]]),
        (done, "F", [&[0], &[1, 2], &[]]),
        (done, "P", [&[2], &[1], &[2]]),
        (outer_pop, "R", [&[0], &[2], &[]]),
    ];
    for (table, name, expected) in cases {
        assert_eq!(ways_of(table, name), expected, "{name} in {table}");
    }
}
