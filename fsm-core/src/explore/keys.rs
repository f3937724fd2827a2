//! Situations as bytes, so that two are the same only if all that was hashed is, and not by chance.

use core::convert::Infallible;
use core::fmt::{self, Debug, Write};
use core::hash::{Hash, Hasher};
use std::vec::Vec;

use crate::__private::Spot;

/// Ends text, in which it cannot occur.
const END: u8 = 0xff;

pub struct Key {
    pub(super) bytes: Vec<u8>,
    /// By state: whether anything reads its clock. The others only count up, and are left out.
    pub(super) read_clocks: Vec<bool>,
    /// Clocks that have counted this many ticks are all alike.
    pub(super) horizon: u32,
    /// A state whose clock has got there.
    pub(super) past_horizon: Option<&'static str>,
    /// The type of a value that cannot be compared.
    pub(super) opaque: Option<&'static str>,
}

/// One datum, or one field of a kept event.
pub enum Value<'a> {
    Hashed(&'a dyn Hashed),
    Bits(u64),
    Shown(&'a dyn Debug),
    Opaque(&'static str),
}

pub trait Hashed {
    fn write_to(&self, key: &mut Key);
}

impl<T: Hash> Hashed for T {
    fn write_to(&self, key: &mut Key) {
        self.hash(key);
    }
}

impl Key {
    pub(super) const fn new(read_clocks: Vec<bool>, horizon: u32) -> Self {
        Self { bytes: Vec::new(), read_clocks, horizon, past_horizon: None, opaque: None }
    }

    pub fn state(&mut self, spot: Spot<'_>, data: &[Value<'_>]) -> Result<(), Infallible> {
        self.write_usize(spot.state << 1 | usize::from(spot.is_saved));
        match spot.clock().filter(|_| self.read_clocks[spot.state]) {
            Some(clock) if clock.ticks() < self.horizon => Some(clock).hash(self),
            Some(_) => {
                self.past_horizon = Some(spot.shape().name);
                self.write_usize(0);
            }
            None => {}
        }
        spot.shape().timers.iter().for_each(|timer| spot.slots(timer).iter().for_each(|slot| slot.hash(self)));
        self.values(data);
        Ok(())
    }

    pub fn values(&mut self, values: &[Value<'_>]) {
        for value in values {
            match *value {
                Value::Hashed(value) => value.write_to(self),
                Value::Bits(bits) => self.write_u64(bits),
                Value::Shown(value) => {
                    let _ = write!(self, "{value:?}");
                    self.bytes.push(END);
                }
                Value::Opaque(name) => self.opaque = Some(name),
            }
        }
    }

    pub fn plain(&mut self, value: impl Hash) {
        value.hash(self);
    }
}

impl Write for Key {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.bytes.extend_from_slice(text.as_bytes());
        Ok(())
    }
}

/// Numbers take seven bits to a byte, since most are small and each key is stored.
impl Hasher for Key {
    fn write(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    fn write_u64(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }

    fn write_u32(&mut self, number: u32) {
        self.write_u64(number.into());
    }

    fn write_usize(&mut self, number: usize) {
        self.write_u64(number as u64);
    }

    fn finish(&self) -> u64 {
        let mut hasher = std::hash::DefaultHasher::new();
        hasher.write(&self.bytes);
        hasher.finish()
    }
}

/// `(&&&&Seen(value)).__value()` finds the first of the four traits below that applies.
pub struct Seen<'a, T>(pub &'a T);

pub trait ByHash<'a> {
    fn __value(self) -> Value<'a>;
}

impl<'a, T: Hash> ByHash<'a> for &&&&Seen<'a, T> {
    fn __value(self) -> Value<'a> {
        Value::Hashed(self.0)
    }
}

pub trait ByBits<'a> {
    fn __value(self) -> Value<'a>;
}

impl<'a> ByBits<'a> for &&&Seen<'a, f32> {
    fn __value(self) -> Value<'a> {
        Value::Bits(self.0.to_bits().into())
    }
}

impl<'a> ByBits<'a> for &&&Seen<'a, f64> {
    fn __value(self) -> Value<'a> {
        Value::Bits(self.0.to_bits())
    }
}

pub trait ByDebug<'a> {
    fn __value(self) -> Value<'a>;
}

impl<'a, T: Debug> ByDebug<'a> for &&Seen<'a, T> {
    fn __value(self) -> Value<'a> {
        Value::Shown(self.0)
    }
}

pub trait ByNothing<'a> {
    fn __value(self) -> Value<'a>;
}

impl<'a, T> ByNothing<'a> for &Seen<'a, T> {
    fn __value(self) -> Value<'a> {
        Value::Opaque(core::any::type_name::<T>())
    }
}
