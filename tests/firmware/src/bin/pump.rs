//! A dosing pump, with timers, a stack, `defer` and an `error`.

#![no_std]
#![no_main]

use core::time::Duration;

use firmware::{finish, print, print_line, print_number};

struct Jammed;

#[derive(Default)]
struct Motor {
    is_jammed: bool,
    strokes: u32,
}

impl Motor {
    fn stroke(&mut self) -> Result<(), Jammed> {
        self.strokes += u32::from(!self.is_jammed);
        if self.is_jammed { Err(Jammed) } else { Ok(()) }
    }
}

fsm_core::fsm! {
    #[fsm(defer = 2)]
    machine Pump(motor: &mut Motor);
    error Jammed;
    events Dose(u8), LidOpened, LidClosed;
    states Idle, Dosing(left: u8), Paused, Rinsing;

    Idle + Dose(strokes) => Dosing(strokes);
    Dosing + every(250ms) if *left == 0 => Rinsing;
    Dosing + every(250ms) try motor.stroke()? do *left -= 1;
    Dosing + LidOpened => push Paused;
    Paused + LidClosed => pop;
    Rinsing + after(1s) => Idle;
    Dosing | Rinsing + Dose => defer;
    Paused + Dose => defer for 2s;
}

enum Step {
    Send(PumpEvent),
    Wait(u32),
    Jam(bool),
}

const SCRIPT: [Step; 16] = [
    Step::Send(PumpEvent::LidClosed),
    Step::Send(PumpEvent::Dose(3)),
    Step::Wait(300),
    Step::Send(PumpEvent::LidOpened),
    Step::Send(PumpEvent::Dose(9)),
    Step::Wait(5_000),
    Step::Send(PumpEvent::LidClosed),
    Step::Send(PumpEvent::Dose(1)),
    Step::Jam(true),
    Step::Wait(200),
    Step::Jam(false),
    Step::Wait(500),
    Step::Wait(250),
    Step::Wait(1_000),
    Step::Wait(500),
    Step::Wait(1_000),
];

#[cortex_m_rt::entry]
fn main() -> ! {
    let motor = &mut Motor::default();
    let mut pump = Pump::default();
    for step in core::hint::black_box(SCRIPT) {
        let (what, outcome) = match step {
            Step::Send(event) => (event.name(), pump.handle(event, motor)),
            Step::Wait(millis) => ("tick", pump.tick(Duration::from_millis(millis.into()), motor).map(|it| it.fired())),
            Step::Jam(is_jammed) => {
                motor.is_jammed = is_jammed;
                continue;
            }
        };
        let outcome = outcome.map_or("fails", |has_fired| if has_fired { "fires" } else { "passes" });
        print_number(motor.strokes);
        print(b" strokes, ");
        print_number(pump.deferred().count() as u32);
        print_line(&[" kept:", what, outcome, "in", pump.state().name()]);
    }
    print_number(size_of::<Pump>() as u32);
    print(b" bytes of RAM\n");
    finish()
}
