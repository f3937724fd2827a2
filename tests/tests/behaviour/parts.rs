//! What a part does in its host.

use std::time::Duration;

use fsm_core::fsm;

use crate::{Log, ms};

#[derive(Default)]
struct World {
    log: Log,
    hp: u32,
}

fsm! {
    part Attack(world: &mut World, windup: Duration, damage: u32);
    states Windup, Strike(hits: u32 = 0), final Over;
    tag Busy = Windup | Strike;

    Windup + after(windup) => Strike;
    Strike + enter | resume do world.log.note(format!("open {damage}"));
    Strike + exit | suspend do world.log.note("close");
    Strike + Touch do *hits += 1;
    Strike + after(100ms) => Over;
}

fsm! {
    part Hurtable(hp: &mut u32);
    states Stunned, final Dead;
    events Hit(u32);

    * + Hit(damage) if damage >= *hp => Dead;
    * + Hit(damage) => push Stunned do *hp -= damage;
    Stunned + after(300ms) => pop;
}

fsm! {
    #[fsm(drive)]
    machine Knight(world: &mut World);
    states Idle, Block, Bite, Slam;

    Block + Hit => stay;
    use Hurtable(&mut world.hp);
    use Attack(world, 200ms, 5) as Bite;
    use Attack(world, 800ms, 20) as Slam;

    Idle + See => Bite;
    Bite + done => Slam;
    Slam + done => Idle;
    SlamWindup + Parry => Block;
    Block + after(1s) => Idle;
}

fn knight() -> (Knight, World) {
    (Knight::default(), World { hp: 10, ..World::default() })
}

#[test]
fn each_use_has_its_own_states_data_and_arguments() {
    let (mut knight, mut world) = knight();
    knight.handle(KnightEvent::See, &mut world);
    knight.tick(ms(200), &mut world);
    knight.handle(KnightEvent::Touch, &mut world);
    assert_eq!((knight.state(), knight.state_data().bite_hits), (KnightState::BiteStrike, Some(&1)));
    assert!(knight.is_in(KnightGroup::BiteBusy) && !knight.is_in(KnightGroup::SlamBusy));
    knight.tick(ms(899), &mut world);
    assert_eq!(knight.state(), KnightState::SlamWindup);
    knight.tick(ms(101), &mut world);
    assert_eq!(knight.state(), KnightState::Idle);
    assert_eq!(world.log.take(), "open 5, close, open 20, close");
}

#[test]
fn a_part_at_the_top_level_interrupts_and_finishes_its_host() {
    let (mut knight, mut world) = knight();
    knight.handle(KnightEvent::See, &mut world);
    knight.tick(ms(200), &mut world);
    knight.handle(HurtableEvent::Hit(4).into(), &mut world);
    assert_eq!((knight.state(), world.hp), (KnightState::Stunned, 6));
    knight.tick(ms(300), &mut world);
    assert_eq!(world.log.take(), "open 5, close, open 5");
    knight.handle(KnightEvent::Hit(6), &mut world);
    assert!(knight.is_finished());
}

#[test]
fn a_row_above_the_use_wins() {
    let (mut knight, mut world) = knight();
    knight.handle(KnightEvent::See, &mut world);
    knight.tick(ms(300), &mut world);
    knight.handle(KnightEvent::Parry, &mut world);
    knight.handle(KnightEvent::Hit(99), &mut world);
    assert_eq!((knight.state(), world.hp), (KnightState::Block, 10));
}

#[test]
fn states_join_after_those_declared_and_rows_stand_where_the_use_does() {
    let states = "Idle Block BiteWindup BiteStrike BiteOver SlamWindup SlamStrike SlamOver Stunned Dead";
    assert_eq!(KnightState::ALL.map(|state| state.name()).join(" "), states);
    let rows: Vec<String> = Knight::TABLE.rows().take(5).map(|row| row.to_string()).collect();
    let expected = [
        "Block + Hit => stay",
        "* + Hit(damage) if damage >= *hp => Dead",
        "* + Hit(damage) => push Stunned do *hp -= damage",
        "Stunned + after(300ms) => pop",
        "BiteWindup + after(windup) => BiteStrike",
    ];
    assert_eq!(rows, expected);
}

#[test]
fn the_states_of_a_part_have_wrappers() {
    let mut world = World::default();
    let winding: knight::BiteWindup = Knight::new_typed(&mut world).see(&mut world);
    assert_eq!(winding.state(), KnightState::BiteWindup);
}

fsm! {
    #[fsm(drive)]
    machine Slime(world: &mut World);
    states Alive(hp: u32 = 3) { Idle, Hop };
    Idle + tick => Hop;
    Hop + tick => Idle;
    use Hurtable(hp) in Alive;
}

#[test]
fn hosts_are_driven_by_the_event_of_their_part() {
    type Enemy = Box<dyn for<'a> fsm_core::drive::Handle<HurtableEvent, &'a mut World>>;
    let (knight, mut world) = knight();
    let mut enemies: Vec<Enemy> = vec![Box::new(knight), Box::new(Slime::default())];
    enemies.iter_mut().for_each(|enemy| assert!(enemy.handle(HurtableEvent::Hit(3), &mut world)));
    assert!(enemies.iter().flat_map(|enemy| enemy.active_names()).eq(["Stunned", "Dead"]));
    // In a parent, a final state makes that done, and no more.
    assert!(!enemies[1].is_finished());
}

fsm! {
    part Noting(log: &mut Log);
    * + enter do log.note("in");
    * + Poke if self.elapsed() >= ms(10) do log.note("late");
}

#[test]
fn the_wildcard_of_a_part_stays_within_its_parent_and_sees_the_leafs_clock() {
    fsm! {
        machine(log: &mut Log);
        states Out, Inside { A, B };
        use Noting(log) in Inside;
        Out + Go => A;
        A + Go => B;
        B + Go => Out;
    }
    let mut log = Log::default();
    let mut machine = Machine::new(&mut log);
    assert!(!machine.handle(Event::Poke, &mut log));
    machine.handle(Event::Go, &mut log);
    machine.tick(ms(10), &mut log);
    assert!(machine.handle(Event::Poke, &mut log));
    machine.handle(Event::Go, &mut log);
    assert!(!machine.handle(Event::Poke, &mut log));
    assert_eq!(log.take(), "in, late, in");
}

#[test]
fn two_uses_run_side_by_side_in_regions() {
    fsm! {
        machine(world: &mut World);
        states parallel Both { Left, Right }, final End;
        use Attack(world, 10ms, 1) as Left;
        use Attack(world, 50ms, 2) as Right;
        Both + done => End;
    }
    let mut world = World::default();
    let mut machine = Machine::new(&mut world);
    machine.tick(ms(10), &mut world);
    machine.handle(Event::Touch, &mut world);
    machine.tick(ms(40), &mut world);
    machine.handle(Event::Touch, &mut world);
    assert_eq!((machine.state_data().left_hits, machine.state_data().right_hits), (Some(&2), Some(&1)));
    machine.tick(ms(100), &mut world);
    assert_eq!((machine.state(), world.log.take()), (State::End, "open 1, open 2, close, close".into()));
}

#[test]
fn an_argument_is_evaluated_whenever_a_piece_names_it() {
    fsm! {
        part Counted(seen: &mut Vec<u32>, value: u32);
        * + Twice if value > 0 do seen.extend([value, value]);
        * + Never do seen.push(0);
    }
    fsm! {
        machine(seen: &mut Vec<u32>, calls: &std::cell::Cell<u32>);
        states #[fsm(allow(dead_end))] Only;
        use Counted(seen, {
            calls.set(calls.get() + 1);
            calls.get()
        });
    }
    let (mut seen, calls) = (Vec::new(), std::cell::Cell::new(0));
    let mut machine = Machine::default();
    machine.handle(Event::Never, &mut seen, &calls);
    machine.handle(Event::Twice, &mut seen, &calls);
    assert_eq!(seen, [0, 2, 2]);
}

#[test]
fn an_argument_sees_the_data_and_the_self_of_the_parent() {
    fsm! {
        machine(world: &mut World);
        states Idle, Bite(power: u32);
        use Attack(world, ms(u64::from(*power)), *power + self.ticks() + u32::from(self.is_in(Group::Bite))) as Bite;
        Idle + Go => Bite(30);
        Bite + done => Idle;
    }
    let mut world = World::default();
    let mut machine = Machine::new(&mut world);
    machine.handle(Event::Go, &mut world);
    machine.tick(ms(29), &mut world);
    machine.tick(ms(1), &mut world);
    assert_eq!(world.log.take(), "open 33");
}

#[test]
fn timers_merge_only_within_one_use() {
    fsm! {
        part Beat(log: &mut Log, word: &str);
        * + every(1s) if word == "never" do log.note("hidden");
        * + every(1s) do log.note(word);
    }
    fsm! {
        machine(log: &mut Log);
        states #[fsm(allow(dead_end))] Only;
        use Beat(log, "one");
        use Beat(log, "two");
        Only + every(1s) do log.note("own");
    }
    let mut log = Log::default();
    Machine::new(&mut log).tick(ms(1000), &mut log);
    assert_eq!(log.take(), "one, two, own");
}

fsm! {
    part Combo(world: &mut World, power: u32);
    states First(bonus: u32 = power * 2), Second, final Ended;
    use Attack(world, 10ms, *bonus) as First;
    use Attack(world, 10ms, power) as Second;
    First + done => Second;
    Second + done if self.is_in(ComboState::SecondOver) && !self.is_in(ComboGroup::First) => Ended raise Landed;
}

#[test]
fn a_part_can_use_parts() {
    fsm! {
        machine(world: &mut World);
        states Rage, final Calm;
        use Combo(world, 4) as Rage;
        Rage + Landed => Calm;
    }
    let mut world = World::default();
    let mut machine = Machine::new(&mut world);
    machine.tick(ms(10), &mut world);
    machine.handle(AttackEvent::Touch.into(), &mut world);
    assert_eq!((machine.state(), machine.state_data().rage_first_hits), (State::RageFirstStrike, Some(&1)));
    machine.tick(ms(1000), &mut world);
    assert_eq!((machine.state(), world.log.take()), (State::Calm, "open 8, close, open 4, close".into()));
}

#[test]
fn a_part_defers_for_its_host() {
    fsm! {
        part Reloading(patience: Duration);
        states Busy, final Ready;
        Busy + Fire => defer for patience;
        Busy + after(100ms) => Ready;
    }
    fsm! {
        machine(patience: Duration, shots: &mut u32);
        states Reload, Armed;
        use Reloading(patience) as Reload;
        Reload + done => Armed;
        Armed + Fire => Reload do *shots += 1;
    }
    for (patience, expected) in [(ms(50), 0), (ms(150), 1)] {
        let (mut machine, mut shots) = (Machine::default(), 0);
        assert!(machine.handle(Event::Fire, patience, &mut shots));
        machine.tick(ms(100), patience, &mut shots);
        assert_eq!(shots, expected);
    }
}

#[test]
fn a_host_can_name_a_parts_states_tags_and_data() {
    fsm! {
        machine(world: &mut World);
        states Bite, Rest;
        tag Open = BiteBusy | Rest;
        BiteStrike + Touch if *bite_hits > 0 => Rest do world.log.note(bite_hits);
        use Attack(world, 1ms, 0) as Bite;
        Open + Again => BiteStrike(7);
    }
    let mut world = World::default();
    let mut machine = Machine::new(&mut world);
    machine.handle(Event::Again, &mut world);
    machine.handle(Event::Touch, &mut world);
    assert_eq!((machine.state(), world.log.take()), (State::Rest, "open 0, close, 7".into()));
}
