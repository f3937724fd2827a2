//! A debounced button and a light, on the `embedded-hal` traits. `cargo run --bin button`

fsm_core::fsm! {
    /// A press switches the light, and a long press makes it blink.
    machine Panel<L: OutputPin>(is_down: bool, light: &mut L);
    error L::Error;
    states parallel Running {
        Button { Up, Bouncing, Down { Short, Long }, Releasing },
        Light { Off, On, Blinking { Bright, Dark } },
    };

    Up + tick if is_down => Bouncing;
    Bouncing + tick if !is_down => Up;
    Bouncing + after(20ms) if is_down => Short;
    Short + after(600ms) => Long raise Hold;
    Short + tick if !is_down => Releasing raise Press;
    Long + tick if !is_down => Releasing;
    Releasing + after(20ms) => Up;

    Off + Press => On;
    On | Blinking + Press => Off;
    Light + Hold => Blinking;
    Bright + after(250ms) => Dark;
    Dark + after(250ms) => Bright;
    Off | Dark + enter do light.set_low()?;
    On | Bright + enter do light.set_high()?;
}

use core::convert::Infallible;
use core::time::Duration;

use embedded_hal::digital::{ErrorType, InputPin, OutputPin};
use fsm_core::Ticked;

const POLL: Duration = Duration::from_millis(10);

/// Called every `POLL`. The button is read once, so that all rows of a tick see the same level.
fn poll<L: OutputPin>(
    panel: &mut Panel,
    button: &mut impl InputPin<Error = L::Error>,
    light: &mut L,
) -> Result<Ticked, L::Error> {
    panel.tick(POLL, button.is_low()?, light)
}

/// Whether the button is down, and for how many polls: a bounce, a press, and a long press.
const FINGER: [(bool, usize); 6] = [(true, 1), (false, 3), (true, 10), (false, 10), (true, 70), (false, 50)];

fn levels() -> impl Iterator<Item = bool> {
    FINGER.into_iter().flat_map(|(is_down, polls)| core::iter::repeat_n(!is_down, polls))
}

/// Stands in for hardware.
struct Wire(bool);

impl ErrorType for Wire {
    type Error = Infallible;
}

impl InputPin for Wire {
    fn is_high(&mut self) -> Result<bool, Infallible> {
        Ok(self.0)
    }

    fn is_low(&mut self) -> Result<bool, Infallible> {
        Ok(!self.0)
    }
}

impl OutputPin for Wire {
    fn set_low(&mut self) -> Result<(), Infallible> {
        self.0 = false;
        Ok(())
    }

    fn set_high(&mut self) -> Result<(), Infallible> {
        self.0 = true;
        Ok(())
    }
}

fn main() -> Result<(), Infallible> {
    let (mut light, mut shown) = (Wire(false), String::new());
    let mut panel = Panel::new(false, &mut light)?;
    for (polls, level) in (1..).zip(levels()) {
        poll(&mut panel, &mut Wire(level), &mut light)?;
        let line = format!("{:?}, lit: {}", panel.active_states().collect::<Vec<_>>(), light.0);
        if std::mem::replace(&mut shown, line) != shown {
            println!("{:>6?} {shown}", POLL * polls);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use embedded_hal_mock::eh1::MockError;
    use embedded_hal_mock::eh1::digital::State::{High, Low};
    use embedded_hal_mock::eh1::digital::{Mock, Transaction};

    use super::*;

    #[test]
    fn a_bounce_does_nothing_a_press_lights_and_a_long_press_blinks() -> Result<(), MockError> {
        let reads: Vec<_> = levels().map(|is_high| Transaction::get(if is_high { High } else { Low })).collect();
        let (mut button, mut light) =
            (Mock::new(&reads), Mock::new(&[Low, High, High, Low, High].map(Transaction::set)));
        let mut panel = Panel::new(false, &mut light)?;
        for polls in 0..reads.len() {
            poll(&mut panel, &mut button, &mut light)?;
            let is_lit = panel.is_in(PanelState::On) || panel.is_in(PanelState::Bright);
            assert_eq!(is_lit, matches!(polls, 14..111 | 136..), "at poll {polls}");
        }
        button.done();
        light.done();
        Ok(())
    }

    #[test]
    fn the_caller_gets_the_error_of_a_pin() {
        let error = MockError::Io(std::io::ErrorKind::NotConnected);
        let mut light = Mock::new(&[Transaction::set(Low).with_error(error.clone())]);
        assert_eq!(Panel::new(false, &mut light), Err(error));
        light.done();
    }
}
