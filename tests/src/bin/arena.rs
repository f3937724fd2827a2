//! Watched machines for `tests/browser`, with all that the inspector can show. Its arguments are the port and, to run
//! with a changed table, `edited`. Each line of input is `COMMAND NUMBER`, and is answered once it is carried out.

use std::error::Error;
use std::fmt;
use std::time::Duration;

struct Opaque;

/// Its `Debug` is slow.
struct Sluggish(u32);

impl fmt::Debug for Sluggish {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        std::thread::sleep(Duration::from_millis(20));
        write!(f, "map {}", self.0)
    }
}

fsm_core::fsm! {
    #[fsm(inspect)]
    machine Fighter(luck: u32);
    error std::num::ParseIntError;
    events {
        Hit(u32), Jump, Land, Grab, Study, Bag, Map, Back, Shout, Whisper, Wave(Opaque),
        Pay { coins: &'static str, #[fsm(no_inspect)] pin: u32 },
    }
    states Ground(gold: u32 = 5, #[fsm(no_inspect)] pin: u32 = 4711), Air, Reading(map: Sluggish), InBag, InMap;

    Ground + Jump => Air;
    Ground + Hit(damage) if damage > 1_000_000 => Air;
    Ground + Grab try luck > 0 do *gold += 1;
    Ground + Pay { coins, pin: given } if given == *pin do *gold -= coins.parse::<u32>()?;
    Ground + Study => Reading(Sluggish(0));
    Reading + Study do map.0 += 1;
    Air + Jump => defer for 150ms;
    Air + Grab => reject;
    Air + Land => Ground;
    Air + after(10s) => Ground;
    Ground + Bag => push InBag;
    InBag + Map => push InMap;
    InBag | InMap + Back => pop;
    Reading + Back | Shout | Whisper | Wave(_) => Ground;
}

/// The enemy, and a function that plays with it.
macro_rules! game {
    ($module:ident, $($extra:tt)*) => {
        mod $module {
            use super::*;

            fsm_core::fsm! {
                #[fsm(inspect)]
                machine Enemy;
                states Unaware, Aware, AwareOfNoise;

                Unaware + See => Aware;
                Aware + See => AwareOfNoise;
                AwareOfNoise + See => Unaware;
                $($extra)*
            }

            /// The inspector knows an instance from its first call. This one is rejected.
            fn used_enemy() -> Enemy {
                let mut enemy = Enemy::new();
                enemy.handle(EnemyEvent::Hear);
                enemy
            }

            pub fn play(port: u16, is_edited: bool) -> Result<(), Box<dyn Error>> {
                let mut sleeper = Enemy::new();
                sleeper.inspect_as("sleeper");
                sleeper.handle(EnemyEvent::See);
                let inspector = fsm_core::inspect::start_at(([127, 0, 0, 1], port))?;
                // With this, every later instance has another id.
                if is_edited {
                    Fighter::new(0)?.inspect_as("extra");
                }
                let (mut fighter, mut enemies) = (Fighter::new(0)?, Vec::new());
                fighter.inspect_as("fighter");
                println!("Inspector at {inspector}");
                for line in std::io::stdin().lines() {
                    let line = line?;
                    let (command, number) = line.split_once(' ').unwrap_or((&line, "0"));
                    let (number, index) = (number.parse::<u32>()?, number.parse::<usize>()?);
                    match command {
                        "wake" => _ = sleeper.handle(EnemyEvent::Hear),
                        "spawn" => enemies.extend((0..number).map(|_| Some(used_enemy()))),
                        "name" => enemies.iter_mut().flatten().for_each(|enemy| enemy.inspect_as("slime")),
                        "see" => _ = enemies[index].as_mut().map(|enemy| enemy.handle(EnemyEvent::See)),
                        "kill" => enemies[index] = None,
                        "tick" => _ = fighter.tick(Duration::from_millis(number.into()), 0)?,
                        "gold" => *fighter.state_data_mut().gold.ok_or("it has no gold")? = number,
                        "massacre" => enemies.clear(),
                        _ => fight(&mut fighter, command, number)?,
                    }
                    println!("done");
                }
                Ok(())
            }
        }
    };
}
game!(original, AwareOfNoise + Hear => Aware;);
game!(edited, Aware + Hear => AwareOfNoise; AwareOfNoise + Hear => Aware;);

fn fight(fighter: &mut Fighter, command: &str, number: u32) -> Result<(), Box<dyn Error>> {
    use FighterEvent::{Back, Bag, Grab, Hit, Jump, Land, Map, Pay, Shout, Study, Wave, Whisper};
    let rounds = || 0..number;
    let events = match command {
        "hit" => vec![Hit(number)],
        "hits" => rounds().map(Hit).collect(),
        "hops" => rounds().flat_map(|_| [Jump, Land]).collect(),
        "nag" => rounds().flat_map(|_| [Shout, Whisper]).collect(),
        "study" => rounds().map(|_| Study).collect(),
        "pay" => vec![Pay { coins: "two", pin: 4711 }],
        "wave" => vec![Wave(Opaque)],
        "jump" => vec![Jump],
        "land" => vec![Land],
        "grab" => vec![Grab],
        "open" => vec![Bag, Map],
        "back" => vec![Back],
        _ => return Err(format!("there is no command {command}").into()),
    };
    // An error of the table is for the inspector to show.
    events.into_iter().for_each(|event| _ = fighter.handle(event, 0));
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let port = std::env::args().nth(1).ok_or("usage: arena PORT [edited]")?.parse()?;
    if std::env::args().nth(2).is_some() { edited::play(port, true) } else { original::play(port, false) }
}
