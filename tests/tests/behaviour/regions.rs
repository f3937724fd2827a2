use fsm_core::fsm;

use crate::Log;

fsm! {
    machine Both(log: &mut Log);
    states parallel P { Left { L1, L2 }, Right { R1, R2 } }, Out;
    L1 + OnlyLeft => L2;
    R1 + Each => R2 do log.note("right");
    L1 + Each => L2 do log.note("left");
    P + Each do log.note("parent");
    L1 + Leave => Out;
    R1 + Leave => R2 do log.note("blocked");
    R1 + Late => R2;
    L1 + Late => Out do log.note("blocked");
    Left | Right + Once do log.note("once");
    Out + Each => P { L2, R2 };
    P + Quit => Out;
    * + enter do log.note(format!("+{}", self.state()));
    * + exit do log.note(format!("-{}", self.state()));
}

fn after(events: &[BothEvent]) -> String {
    let (log, mut both) = (&mut Log::default(), Both::new(&mut Log::default()));
    for &event in events {
        log.take();
        both.handle(event, log);
    }
    log.take()
}

#[test]
fn a_row_in_one_region_runs_no_hook_of_another() {
    assert_eq!(after(&[BothEvent::OnlyLeft]), "-L1, +L2");
}

#[test]
fn each_region_fires_one_row_in_table_order_and_their_parent_none() {
    assert_eq!(after(&[BothEvent::Each]), "-R1, right, +R2, -L1, left, +L2");
    assert_eq!(after(&[BothEvent::Each; 2]), "parent");
}

#[test]
fn an_earlier_row_blocks_one_whose_states_it_leaves() {
    assert_eq!(after(&[BothEvent::Leave]), "-R1, -L1, +Out");
    assert_eq!(after(&[BothEvent::Late]), "-R1, +R2");
}

#[test]
fn a_written_row_fires_once_for_an_event() {
    assert_eq!(after(&[BothEvent::Once]), "once");
}

#[test]
fn a_target_can_name_a_state_in_each_region() {
    assert_eq!(after(&[BothEvent::Quit, BothEvent::Each]), "-Out, +L2, +R2");
}

#[test]
fn the_queries_cover_all_regions() {
    let both = Both::new(&mut Log::default());
    assert!(both.active_states().eq([BothState::L1, BothState::R1]));
    assert_eq!((both.state(), both.state_in(BothGroup::Right)), (BothState::L1, Some(BothState::R1)));
    assert!(both.is_in(BothState::R1) && both.is_in(BothGroup::P) && !both.is_in(BothState::Out));
}

#[test]
fn a_payload_is_cloned_only_for_rows_that_can_fire_together() {
    struct Unique(u8);
    fsm! {
        machine(log: &mut Log);
        #[fsm(allow(dead_end))]
        states parallel P { Left { A, B }, Right };
        events Say(String), Give(Unique);
        A + Say(text) => B do log.note(text);
        Right + Say(text) do log.note(text + "!");
        A + Give(it) do log.note(it.0);
        B + Give(it) do log.note(it.0 + 1);
        Right + Give do log.note("right");
    }
    let (log, mut machine) = (&mut Log::default(), Machine::default());
    machine.handle(Event::Say("hi".into()), log);
    machine.handle(Event::Give(Unique(1)), log);
    assert_eq!(log.take(), "hi, hi!, 2, right");
}

/// A disagreement with the reference: the copy was made for one event of the row, and did not compile for the other.
#[test]
fn a_row_with_two_events_shares_only_the_payload_that_is_needed_again() {
    fsm! {
        machine(log: &mut Log);
        #[fsm(allow(dead_end))]
        states parallel P { Left, Right };
        events One(u32), Two(u32);
        Left + One(n) | Two(n) do log.note(n);
        Right + Two(n) do log.note(n + 1);
    }
    let (log, mut machine) = (&mut Log::default(), Machine::default());
    machine.handle(Event::One(1), log);
    machine.handle(Event::Two(5), log);
    assert_eq!(log.take(), "1, 5, 6");
}

#[test]
fn a_typed_call_ends_in_the_wrappers_own_region() {
    let (log, mut both) = (&mut Log::default(), Both::new(&mut Log::default()));
    let right = both::R1::try_from(&mut both).unwrap();
    let _: both::R2<&mut Both> = right.late(log);
}

#[test]
fn the_other_members_of_a_row_that_has_matched_do_not_end_the_search_in_their_regions() {
    fsm! {
        machine(log: &mut Log);
        states parallel Both { Left { final A }, Right { B, final C } };
        Left | B + Go do log.note("list");
        B + Go => C do log.note("later");
    }
    let log = &mut Log::default();
    Machine::default().handle(Event::Go, log);
    assert_eq!(log.take(), "list, later");
}
