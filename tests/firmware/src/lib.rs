//! What the programs share: output and an exit through the emulator, without `core::fmt`.

#![no_std]

use cortex_m_semihosting::{debug, hio};
use embedded_hal::delay::DelayNs;
use embedded_hal::digital::{ErrorKind, ErrorType, OutputPin};

#[inline(never)]
pub fn print(bytes: &[u8]) {
    if hio::hstdout().and_then(|mut out| out.write_all(bytes)).is_err() {
        exit(debug::EXIT_FAILURE);
    }
}

pub fn print_line(words: &[&str]) {
    for (index, word) in words.iter().enumerate() {
        print(if index == 0 { b"" } else { b" " });
        print(word.as_bytes());
    }
    print(b"\n");
}

/// It does not divide, so that a program's size shows whether its machine does.
#[inline(never)]
pub fn print_number(mut number: u32) {
    let mut has_begun = false;
    for unit in [10_000, 1_000, 100, 10, 1] {
        let mut digit = b'0';
        while core::hint::black_box(number) >= unit {
            (number, digit) = (number - unit, digit + 1);
        }
        has_begun |= digit != b'0' || unit == 1;
        if has_begun {
            print(&[digit]);
        }
    }
}

pub fn finish() -> ! {
    exit(debug::EXIT_SUCCESS)
}

fn exit(status: debug::ExitStatus) -> ! {
    loop {
        debug::exit(status);
    }
}

#[panic_handler]
fn fail(_: &core::panic::PanicInfo) -> ! {
    exit(debug::EXIT_FAILURE)
}

/// A pin and a delay that print the time of each change. The pin breaks after three seconds.
#[derive(Default)]
pub struct Bench {
    millis: core::cell::Cell<u32>,
}

impl Bench {
    #[inline(never)]
    fn set(&self, level: &[u8]) -> Result<(), ErrorKind> {
        print_number(self.millis.get());
        print(level);
        if self.millis.get() < 3_000 { Ok(()) } else { Err(ErrorKind::Other) }
    }
}

impl ErrorType for &Bench {
    type Error = ErrorKind;
}

impl OutputPin for &Bench {
    fn set_low(&mut self) -> Result<(), ErrorKind> {
        self.set(b" low\n")
    }

    fn set_high(&mut self) -> Result<(), ErrorKind> {
        self.set(b" high\n")
    }
}

impl DelayNs for &Bench {
    fn delay_ns(&mut self, nanos: u32) {
        self.delay_ms(nanos / 1_000_000);
    }

    #[inline(never)]
    fn delay_ms(&mut self, millis: u32) {
        self.millis.set(self.millis.get() + millis);
    }
}
