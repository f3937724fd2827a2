//! A part is named, imported and hidden as any item is.

use fsm_core::fsm;

mod doors {
    use std::collections::BTreeSet as Keys;

    const MASTER: u8 = 0;

    #[derive(Clone, Debug, PartialEq)]
    pub struct Key(pub u8);

    fn fits(key: &Key, known: &Keys<u8>) -> bool {
        key.0 == MASTER || known.contains(&key.0)
    }

    fsm_core::fsm! {
        pub part Lock;
        states Locked(known: Keys<u8> = Keys::from([7])), Unlocked;
        events Turn(Key), Slam;
        Locked + Turn(key) if fits(&key, known) => Unlocked;
        Unlocked + Slam => Locked;
    }
    pub const FIRST_ROW: u32 = line!() - 3;

    fsm_core::fsm! {
        part Secret;
        states Hidden(key: Key = Key(3));
        events Peek(Key);
        Hidden + Peek(other) if other == *key => Hidden(Key(4));
    }

    fsm_core::fsm! {
        pub part Safe;
        use Secret;
    }
}

mod canals {
    fsm_core::fsm! {
        pub(crate) part Lock;
        states Low, High;
        Low + Pump => High;
        High + Pump => Low;
    }
}

mod prelude {
    pub(crate) use super::canals::Lock as Sluice;
    pub use super::doors::*;
}

fsm! {
    pub machine Harbour;
    states parallel Open { Gate, Basin, Dock };
    use prelude::Lock as Gate;
    use self::canals::Lock as Basin;
    use crate::part_items::prelude::Sluice as Dock;
}

#[test]
fn a_part_keeps_its_own_imports_and_helpers_by_any_path() {
    let mut harbour = Harbour::new();
    assert!(!harbour.handle(HarbourEvent::Turn(doors::Key(1))));
    assert!(harbour.handle(doors::LockEvent::Turn(doors::Key(7)).into()));
    assert!(harbour.handle(canals::LockEvent::Pump.into()));
    assert!(harbour.active_states().eq([HarbourState::GateUnlocked, HarbourState::BasinHigh, HarbourState::DockHigh]));
}

#[test]
fn a_row_has_the_line_of_its_part() {
    let row = Harbour::TABLE.rows().next().unwrap();
    assert_eq!((row.file(), row.line()), (file!(), doors::FIRST_ROW));
}

#[test]
fn a_public_part_can_use_a_private_one() {
    fsm!(
        #[fsm(allow(dead_end))]
        use doors::Safe;
    );
    let mut machine = Machine::new();
    machine.handle(Event::Peek(doors::Key(3)));
    assert_eq!(machine.state_data().key, Some(&doors::Key(4)));
}

#[test]
fn a_host_may_repeat_an_event_under_another_name_for_its_type() {
    type Pass = doors::Key;
    fsm! {
        #[derive(Debug, PartialEq)]
        events Turn(Pass), Ring;
        Locked + Ring => Unlocked;
        use doors::Lock;
    }
    assert_eq!(Event::from(doors::LockEvent::Turn(doors::Key(0))), Event::Turn(doors::Key(0)));
    assert!(Machine::new().handle(Event::Turn(doors::Key(0))));
}

#[test]
fn macros_can_write_parts_and_uses() {
    macro_rules! counter {
        ($name:ident, $step:expr, $time:tt) => {
            fsm! {
                pub part $name(total: &mut u32);
                * + Add do *total += $step * 2;
                * + after($time) do *total += $crate::ms(1).subsec_millis();
            }
        };
    }
    macro_rules! host {
        ($name:ident, $part:path) => {
            fsm! {
                machine $name(sum: &mut u32);
                states #[fsm(allow(dead_end))] Only;
                use $part(sum);
            }
        };
    }
    counter!(Small, 1 + 1, 1s);
    counter!(Large, 10 + 10, 2s);
    host!(First, Small);
    host!(Second, Large);
    let mut sum = 0;
    First::default().handle(FirstEvent::Add, &mut sum);
    Second::default().handle(SecondEvent::Add, &mut sum);
    First::default().tick(crate::ms(1000), &mut sum);
    assert_eq!(sum, 45);
}

#[test]
fn names_can_be_chinese() {
    fsm! {
        part 攻击(次数: &mut u32);
        states 蓄力(力量: u32 = 1), final 结束;
        蓄力 + 松开 => 结束 do *次数 += 力量;
    }
    #[rustfmt::skip]
    fsm! {
        machine 骑士(总数: &mut u32);
        states 咬;
        use 攻击(总数,) as 咬
    }
    let (mut knight, mut count) = (骑士::default(), 0);
    assert_eq!(knight.state_data().咬_力量, Some(&1));
    knight.handle(骑士Event::松开, &mut count);
    assert_eq!((knight.state(), count), (骑士State::咬结束, 1));
}
