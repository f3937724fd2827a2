use fsm_core::explore::{Explorable, Explorer, Report, TakesEvents, TakesTicks};

use super::*;

/// What happens when one enemy fights alone.
fn duel<E>(new: fn(&mut World) -> E, blows: &[(u32, Weapon)], steps: u32) -> Vec<String>
where
    E: for<'a> Handle<HurtableEvent, &'a mut World> + 'static,
{
    let world = &mut World::new();
    fight(&mut vec![Box::new(new(world))], blows, steps, world)
}

#[test]
fn the_hero_outlasts_the_whole_roster() {
    let world = &mut World::new();
    let mut enemies = roster(world);
    fight(&mut enemies, &BLOWS, 24, world);
    assert_eq!((world.hero_hp, enemies.len()), (48, 0));
}

#[test]
fn a_stun_delays_an_attack_and_does_not_restart_it() {
    assert_eq!(duel(Skeleton::new, &[], 5), ["0.75 s: the skeleton's chop does 3"]);
    let stunned = duel(Skeleton::new, &[(2, Frost)], 5);
    assert_eq!(stunned, ["0.50 s: the hero uses Frost", "1.25 s: the skeleton's chop does 3"]);
}

#[test]
fn the_knight_parries_only_a_sword_and_only_on_guard() {
    let expected = [
        "0.25 s: the hero uses Sword, the knight parries",
        "0.50 s: the hero uses Sword",
        "0.75 s: the hero uses Sword, the knight falls",
    ];
    assert_eq!(duel(Knight::new, &[(1, Sword), (2, Sword), (3, Sword)], 3), expected);
    assert_eq!(duel(Knight::new, &[(1, Fire)], 3), ["0.25 s: the hero uses Fire"]);
}

#[test]
fn each_of_the_wolfs_attacks_has_its_own_time_and_damage() {
    assert_eq!(duel(Wolf::new, &[], 7), ["0.50 s: the wolf's snap does 2", "1.75 s: the wolf's maul does 5"]);
}

#[test]
fn the_wolf_flees_only_after_its_stun() {
    assert_eq!(duel(Wolf::new, &[(1, Sword); 3], 9)[1..], ["0.75 s: the wolf flees"]);
}

#[test]
fn the_archer_leaves_after_two_arrows() {
    let expected = [
        "0.50 s: the archer's arrow does 3",
        "1.50 s: the archer's arrow does 3",
        "2.00 s: the archer is out of arrows",
    ];
    assert_eq!(duel(Archer::new, &[], 20), expected);
}

#[test]
fn the_skeleton_gets_up_unless_it_is_burnt() {
    assert_eq!(duel(Skeleton::new, &[(1, Sword)], 7)[1..], ["1.75 s: the skeleton gets up"]);
    assert_eq!(duel(Skeleton::new, &[(1, Sword), (2, Fire)], 7)[1..], ["0.50 s: the hero uses Fire, the bones burn"]);
}

#[test]
fn the_dragon_changes_its_attack_and_its_weakness_at_half_health() {
    let expected = [
        "0.75 s: the dragon takes off",
        "1.00 s: the hero uses Sword, the dragon is out of reach",
        "1.75 s: the dragon's breath does 12",
    ];
    assert_eq!(duel(Dragon::new, &[(1, Sword), (1, Fire), (1, Fire), (4, Sword)], 7)[1..], expected);
}

#[test]
#[cfg(debug_assertions)]
fn a_debug_build_can_skip_the_first_phase() {
    use crate::enemies::{DragonEvent, DragonState};
    let world = &mut World::new();
    let mut dragon = Dragon::new(world);
    dragon.handle(DragonEvent::SkipPhase, world);
    assert_eq!(dragon.state(), DragonState::Soar);
}

/// Every order of blows and quarter seconds. The news only grow, so they are left out of the key.
fn explored<M, E>(new: fn(&mut World) -> M, health: fn(&M) -> Option<&u32>) -> Report
where
    M: Explorable + TakesEvents<E, World> + TakesTicks<World> + Clone,
    E: From<HurtableEvent>,
{
    Explorer::new(World::new, new)
        .events([Sword, Fire, Frost].map(HurtableEvent::Hit))
        .ticks([Duration::from_millis(250)])
        .invariant(|enemy, _| health(enemy) != Some(&0))
        .search_by(|world| world.hero_hp)
}

#[test]
fn no_enemy_fights_on_without_health_and_each_uses_all_its_rows() {
    explored(Slime::new, |it| it.state_data().hp).assert_proved().assert_covered();
    explored(Knight::new, |it| it.state_data().hp).assert_proved().assert_covered();
    explored(Wolf::new, |it| it.state_data().hp).assert_proved().assert_covered();
    explored(Archer::new, |it| it.state_data().hp).assert_proved().assert_covered();
    explored(Skeleton::new, |it| it.state_data().hp).assert_proved().assert_covered();
    let cheats: &[&str] = if cfg!(debug_assertions) { &["Grounded + SkipPhase"] } else { &[] };
    explored(Dragon::new, |it| it.state_data().hp).assert_proved().assert_covered_except(cheats);
}

#[test]
fn the_archer_never_does_more_harm_than_its_quiver_holds() {
    Explorer::new(World::new, Archer::new)
        .events([Sword, Fire, Frost].map(HurtableEvent::Hit))
        .ticks([Duration::from_millis(250)])
        .invariant(|_, world| world.hero_hp >= 100 - 2 * 3)
        .search_by(|world| world.hero_hp)
        .assert_proved();
}
