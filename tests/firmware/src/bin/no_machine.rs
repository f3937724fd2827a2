//! The blinker with delays in place of its machine, to subtract from its size.

#![no_std]
#![no_main]

use embedded_hal::digital::OutputPin;

fn run<L: OutputPin>(led: &mut L, delay: &mut impl embedded_hal::delay::DelayNs) -> Result<(), L::Error> {
    loop {
        delay.delay_ms(900);
        led.set_high()?;
        delay.delay_ms(100);
        led.set_low()?;
    }
}

#[cortex_m_rt::entry]
fn main() -> ! {
    let bench = firmware::Bench::default();
    if run(&mut &bench, &mut &bench).is_err() {
        firmware::print_number(size_of::<()>() as u32);
        firmware::print(b" bytes of RAM\n");
    }
    firmware::finish()
}
