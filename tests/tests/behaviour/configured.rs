//! `cfg` within a table. In these tests, `test` is on.

use fsm_core::{Table, fsm};

fn rows(table: &'static Table) -> Vec<String> {
    table.rows().map(|row| row.to_string()).collect()
}

#[test]
fn what_is_off_drops_out_of_lists_tags_and_except() {
    fsm! {
        states #[cfg(not(test))] Debug { Inner }, Idle,
            Moving { #[cfg(not(test))] Fly(height: Missing), #[cfg(test)] Walk };
        events Go, #[cfg(not(test))] Cheat(Missing), Stop;
        tag Cheating = Fly | Inner;
        tag Busy = Cheating | Walk;
        #[cfg(not(test))]
        tag Gone = Idle;

        Idle | Debug + Go | Cheat(_) => Moving;
        Debug + Go => Fly(missing());
        Idle + Cheat => Debug;
        Cheating | Gone + Stop => Debug;
        #[cfg(not(test))]
        Idle + Stop => Nowhere do missing();
        #[cfg(test)]
        #[cfg(any(test, false))]
        Busy except Fly + Stop => Idle;
    }
    assert_eq!(State::ALL, [State::Idle, State::Walk]);
    assert_eq!(Event::ALL, [Event::Go, Event::Stop]);
    assert_eq!(rows(Machine::TABLE), ["Idle + Go => Moving", "Busy + Stop => Idle"]);
    assert!(!Machine::new().is_in(Group::Cheating));
}

#[test]
fn a_name_can_have_one_declaration_for_each_case() {
    fsm! {
        #[fsm(allow(dead_end))]
        states { #[cfg(test)] Idle(count: u8 = 1), #[cfg(not(test))] Idle(count: u64 = 2) }
        events { #[cfg(test)] Add(u8), #[cfg(not(test))] Add(u64) }
        Idle + Add(more) => Idle(count + more) do {
            #[cfg(not(test))]
            missing();
        };
    }
    let mut machine = Machine::new();
    machine.handle(Event::Add(2));
    assert_eq!(machine.state_data().count, Some(&3_u8));
}

#[test]
fn cfg_attr_can_hold_fsm_and_cfg() {
    fsm! {
        #[cfg_attr(test, fsm(history = 1), derive(Clone))]
        #[cfg_attr(not(test), fsm(nonsense))]
        machine;
        states A, #[cfg_attr(test, fsm(allow(unreachable)))] B, #[cfg_attr(test, cfg_attr(test, cfg(false)))] C;
        #[cfg_attr(not(test), cfg(false))]
        A | B | C + Go => A;
    }
    assert_eq!(rows(Machine::TABLE), ["A | B + Go => A"]);
    assert_eq!(Machine::new().clone().previous(), None);
}

fsm! {
    part Pausing;
    states Paused, #[cfg(not(test))] Stepping;
    * except Paused + Pause => push Paused;
    Paused | Stepping + Pause => pop;
}

#[test]
fn a_use_that_is_off_need_not_name_a_part() {
    fsm! {
        states Idle, Cast, #[cfg(not(test))] Editor;
        events Go;
        #[cfg(not(test))]
        use missing::Console(nothing);
        #[cfg(not(test))]
        use missing::Spell as Cast;
        use Pausing in Editor;
        #[cfg(test)]
        use Pausing;

        Idle | Typing + Go | Backquote => Cast;
        CastWindup + Go => Cast;
        Cast + Go => Idle;
    }
    let expected =
        ["* except Paused + Pause => push Paused", "Paused + Pause => pop", "Idle + Go => Cast", "Cast + Go => Idle"];
    assert_eq!(rows(Machine::TABLE), expected);
}

#[test]
fn a_macro_can_pass_conditions_in() {
    macro_rules! table {
        ($condition:meta, $(#[$attribute:meta])*) => {
            fsm! {
                states #[fsm(allow(dead_end))] A, #[cfg($condition)] B, $(#[$attribute])* C;
                A | B | C + Go => A;
            }
        };
    }
    table!(not(test), #[cfg(target_os = "none")]);
    assert_eq!(State::ALL, [State::A]);
}

/// One more is our error, so rustc's recursion limit is never reached.
#[test]
#[allow(unexpected_cfgs)]
fn a_table_can_have_sixty_four_conditions_and_parts() {
    macro_rules! table {
        ($($part:ident)*) => {
            $(fsm!(part $part(count: &mut u32); * + enter do *count += 1);)*
            fsm! {
                machine(count: &mut u32);
                states #[fsm(allow(dead_end))] Only;
                $(#[cfg(not($part))] use $part(count);)*
            }
        };
    }
    table!(A B C D E F G H I J K L M N O P Q R S T U V W X Y Z Aa Ab Ac Ad Ae Af);
    let mut count = 0;
    let _machine = Machine::new(&mut count);
    assert_eq!(count, 32);
}
