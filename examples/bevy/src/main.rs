//! Five thousand enemies in Bevy, without a window. `cargo run --manifest-path examples/bevy/Cargo.toml`

fsm_core::fsm! {
    /// Walks at the player, strikes three times, and leaves.
    #[derive(Component)]
    machine Enemy(me: Entity, distance: &mut f32, commands: &mut Commands<'_, '_>);
    states Asleep, Hunting(blows: u32 = 0) { Chase, Attack }, final Gone;

    Asleep + after(Duration::from_secs_f32(*distance / 20.0)) => Chase;
    Chase + update(dt) do *distance -= 8.0 * dt.as_secs_f32();
    Chase + tick if *distance <= 1.0 => Attack;
    Attack + every(300ms) if *blows == 3 => Gone;
    Attack + every(300ms) do {
        *blows += 1;
        commands.trigger(Struck)
    };

    // A marker component that follows the state.
    Attack + enter do commands.entity(me).insert(Attacking);
    Attack + exit do commands.entity(me).remove::<Attacking>();
    Gone + enter do commands.entity(me).despawn();
}

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;

const ENEMIES: u16 = 5_000;

#[derive(Component)]
struct Distance(f32);

#[derive(Component)]
struct Attacking;

#[derive(Event)]
struct Struck;

#[derive(Resource, Default)]
struct Blows(u32);

fn spawn(mut commands: Commands) {
    for index in 0..ENEMIES {
        let (me, mut distance) = (commands.spawn_empty().id(), 2.0 + f32::from(index % 300) / 10.0);
        let enemy = Enemy::new(me, &mut distance, &mut commands);
        commands.entity(me).insert((enemy, Distance(distance)));
    }
}

fn think(time: Res<Time>, mut enemies: Query<(Entity, &mut Enemy, &mut Distance)>, commands: ParallelCommands) {
    enemies.par_iter_mut().for_each(|(me, mut enemy, mut distance)| {
        commands.command_scope(|mut commands| enemy.tick(time.delta(), me, &mut distance.0, &mut commands));
    });
}

/// Each update is a tenth of a second, however long it takes.
fn app() -> App {
    let mut app = App::new();
    app.add_plugins(MinimalPlugins)
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)))
        .init_resource::<Blows>()
        .add_observer(|_: On<Struck>, mut blows: ResMut<Blows>| blows.0 += 1)
        .add_systems(Startup, spawn)
        .add_systems(Update, think);
    app
}

fn count<C: Component>(app: &mut App) -> usize {
    app.world_mut().query::<&C>().iter(app.world()).count()
}

fn main() {
    let mut app = app();
    for second in 1..=8 {
        (0..10).for_each(|_| app.update());
        let (enemies, attacking) = (count::<Enemy>(&mut app), count::<Attacking>(&mut app));
        println!(
            "{second} s: {enemies:>4} enemies, {attacking:>4} attacking, {:>5} blows",
            app.world().resource::<Blows>().0
        );
    }
}

#[test]
fn markers_follow_the_states_and_each_enemy_strikes_three_times() {
    let mut app = app();
    for _ in 0..80 {
        app.update();
        let mut enemies = app.world_mut().query::<(&Enemy, Has<Attacking>)>();
        assert!(enemies.iter(app.world()).all(|(enemy, is_marked)| enemy.is_in(EnemyState::Attack) == is_marked));
    }
    assert_eq!((count::<Enemy>(&mut app), app.world().resource::<Blows>().0), (0, 3 * u32::from(ENEMIES)));
}
