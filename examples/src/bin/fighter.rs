//! Cancel windows counted in ticks, and buffered input. `cargo run --bin fighter`

fsm_core::fsm! {
    /// Both sides of a fight run this table.
    machine Fighter(blow: &mut Option<Blow>);
    #[derive(Clone, Copy)]
    events Light, Heavy, Struck(Blow);
    states {
        Neutral,
        Attacking { Jab, Launcher, AirCombo(hits: u32 = 1) },
        Reeling { Knockback, Launched, KnockedDown },
    }

    Launched + Struck(Blow::Light) => Launched;
    * except KnockedDown + Struck(Blow::Light) => Knockback;
    * except KnockedDown + Struck(Blow::Launch) => Launched;
    Knockback + after(10 ticks) => Neutral;
    Launched + after(12 ticks) => KnockedDown;
    KnockedDown + after(20 ticks) => Neutral;

    Neutral + Light => Jab;
    Neutral + Heavy => Launcher;
    Jab + Heavy if (4..=7).contains(&self.ticks()) => Launcher;
    Launcher + Light if (6..=10).contains(&self.ticks()) => AirCombo;
    AirCombo + Light if self.ticks() >= 5 && *hits < 3 => AirCombo(hits + 1);
    // A press that comes a little early waits for its window.
    Attacking | Reeling + Light | Heavy => defer for 4 ticks;
    Jab | AirCombo + after(10 ticks) => Neutral;
    Launcher + after(16 ticks) => Neutral;

    Jab | AirCombo + enter do *blow = Some(Blow::Light);
    Launcher + enter do *blow = Some(Blow::Launch);
}

use std::time::Duration;

#[derive(Clone, Copy)]
enum Blow {
    Light,
    Launch,
}

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);

/// The attacker presses buttons on the given frames. Returns both states on each frame where they change.
fn fight(presses: &[(u32, FighterEvent)]) -> Vec<(u32, FighterState, FighterState)> {
    let (mut attacker, mut victim, mut changes) = (Fighter::default(), Fighter::default(), Vec::new());
    for frame in 0..60 {
        let (blow, answer) = (&mut None, &mut None);
        let has_moved = attacker.tick(FRAME, blow).fired() | victim.tick(FRAME, answer).fired();
        for &(_, button) in presses.iter().filter(|(at, _)| *at == frame) {
            attacker.handle(button, blow);
        }
        if blow.is_some_and(|blow| victim.handle(FighterEvent::Struck(blow), answer)) || has_moved {
            changes.push((frame, attacker.state(), victim.state()));
        }
    }
    changes
}

const COMBO: [(u32, FighterEvent); 4] =
    [(0, FighterEvent::Light), (2, FighterEvent::Heavy), (9, FighterEvent::Light), (14, FighterEvent::Light)];

fn main() {
    for (frame, attacker, victim) in fight(&COMBO) {
        println!("frame {frame:>2}: {attacker:<8} against {victim}");
    }
}

#[test]
fn early_presses_come_out_on_the_first_frame_of_their_window() {
    use FighterState::{AirCombo, Jab, Knockback, KnockedDown, Launched, Launcher, Neutral};
    let expected = [
        (0, Jab, Knockback),
        (4, Launcher, Launched),
        (10, AirCombo, Launched),
        (15, AirCombo, Launched),
        (25, Neutral, Launched),
        (27, Neutral, KnockedDown),
        (47, Neutral, Neutral),
    ];
    assert_eq!(fight(&COMBO), expected);
}

#[test]
fn a_press_that_is_too_early_expires() {
    let changes = fight(&[(0, FighterEvent::Heavy), (1, FighterEvent::Light)]);
    assert!(changes.iter().all(|&(_, attacker, _)| attacker != FighterState::AirCombo));
}
