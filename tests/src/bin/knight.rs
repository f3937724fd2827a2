//! A watched machine for `tests/browser`. Its argument is the port.
//! Each line of input is `EVENT STAMINA` or `tick MILLISECONDS`, and is answered once it is handled.

use std::error::Error;
use std::time::Duration;

const MARKUP: &str = "</script><img src=x onerror=alert(1)>";

fsm_core::fsm! {
    #[fsm(inspect)]
    machine Knight(stamina: u32);
    states parallel Alive(motto: &'static str = MARKUP) {
        Legs { Free { Stand, Roll } },
        Shield { Lowered, Raised },
    };

    Stand + Dodge if stamina >= 10 => Roll;
    Roll + after(10s) => Stand;
    use fsm_tests::stunnable::Stunnable in Legs;
    Lowered + Block => Raised;
    Raised + Block => Lowered;
}

fn main() -> Result<(), Box<dyn Error>> {
    let port = std::env::args().nth(1).ok_or("usage: knight PORT")?.parse()?;
    let inspector = fsm_core::inspect::start_at(([127, 0, 0, 1], port))?;
    let (mut knight, mut idler) = (Knight::new(0), Knight::new(0));
    knight.inspect_as("knight");
    idler.inspect_as(MARKUP);
    println!("Inspector at {inspector}");
    for line in std::io::stdin().lines() {
        match line?.split_once(' ').ok_or("expected two words")? {
            ("tick", millis) => knight.tick(Duration::from_millis(millis.parse()?), 0).fired(),
            (event, stamina) => knight.handle(event.parse()?, stamina.parse()?),
        };
        println!("{}", knight.state());
    }
    Ok(())
}
