//! The signed time left on one of `Timers`. Not every format has 128-bit numbers.

use core::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::newer_std::duration_from_nanos;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum TimeLeft {
    In(Duration),
    Overdue(Duration),
}

pub fn serialize<S: Serializer>(nanos: &i128, to: S) -> Result<S::Ok, S::Error> {
    let time = duration_from_nanos(nanos.unsigned_abs());
    if *nanos < 0 { TimeLeft::Overdue(time) } else { TimeLeft::In(time) }.serialize(to)
}

pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<i128, D::Error> {
    Ok(match TimeLeft::deserialize(from)? {
        TimeLeft::In(time) => time.as_nanos().cast_signed(),
        TimeLeft::Overdue(time) => -time.as_nanos().cast_signed(),
    })
}
