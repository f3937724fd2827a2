//! The listing of `docs/embedded.md`. Its machine is kept in memory, so that none of it is optimised away.

#![no_std]
#![no_main]

use core::time::Duration;
use embedded_hal::digital::OutputPin;

fsm_core::fsm! {
    machine Blinker<L: OutputPin>(led: &mut L);
    error L::Error;
    states Off, On;

    Off + after(900ms) try led.set_high()? => On;
    On + after(100ms) try led.set_low()? => Off;
}

fn run<L: OutputPin>(led: &mut L, delay: &mut impl embedded_hal::delay::DelayNs) -> Result<(), L::Error> {
    let mut blinker = Blinker::new(led)?;
    loop {
        delay.delay_ms(10);
        core::hint::black_box(&mut blinker).tick(Duration::from_millis(10), led)?;
    }
}

#[cortex_m_rt::entry]
fn main() -> ! {
    let bench = firmware::Bench::default();
    if run(&mut &bench, &mut &bench).is_err() {
        firmware::print_number(size_of::<Blinker>() as u32);
        firmware::print(b" bytes of RAM\n");
    }
    firmware::finish()
}
