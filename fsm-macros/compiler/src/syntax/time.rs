//! The argument of `after(…)` and `every(…)`, and the time after `defer for`.

use std::time::Duration;

use proc_macro2::{Group, Literal, TokenTree};
use quote::quote_spanned;

use crate::findings::{Finding, Place, Result};
use crate::lean::Lean;
use crate::rust::tokens::{self, is_char, is_word};
use crate::rust::{self, Code, Setting};

pub struct Timer {
    pub repeats: bool,
    pub delay: Delay,
    /// The trigger, as in `after(2s)`.
    pub text: String,
    /// The same without the brackets that keep a `macro_rules!` fragment together. Saves know the timer by this.
    pub key: String,
}

pub struct Deadline {
    pub delay: Delay,
    pub text: String,
}

pub enum Delay {
    Time(Duration),
    TimeFrom(Code),
    Ticks(u32),
    TicksFrom(Code),
}

impl Delay {
    pub fn counts_ticks(&self) -> bool {
        matches!(self, Self::Ticks(_) | Self::TicksFrom(_))
    }

    pub fn code(&self) -> Option<&Code> {
        match self {
            Self::TimeFrom(code) | Self::TicksFrom(code) => Some(code),
            Self::Time(_) | Self::Ticks(_) => None,
        }
    }
}

const NANOS_PER_SEC: u128 = 1_000_000_000;

const UNITS: [(&str, u128); 6] =
    [("ns", 1), ("us", 1_000), ("µs", 1_000), ("ms", 1_000_000), ("s", 1_000_000_000), ("min", 60_000_000_000)];

const UNIT_HELP: &str =
    "write a time such as `2s`, `1.5s` or `250ms` (also `ns`, `us` and `min`), or a count such as `6 ticks`";

pub fn parse(repeats: bool, group: &Group) -> Result<Timer> {
    let (keyword, mut written) = (if repeats { "every" } else { "after" }, tokens::list(group.stream()));
    let [text, key] = [Code::new(written.clone()).text, rust::text(&written)].map(|time| format!("{keyword}({time})"));
    written.pop_if(|last| is_char(Some(last), ','));
    let delay = delay(written, Finding::new(group.span(), "this timer has no time"), &zero_timer)?;
    Ok(Timer { repeats, delay, text, key })
}

/// `keyword` is the `for` before `written`.
pub fn deadline(keyword: Place, written: Vec<TokenTree>) -> Result<Deadline> {
    let text = Code::new(written.clone()).text;
    let missing = Finding::new(keyword, "expected a time after this");
    let zero = |place| {
        Finding::new(place, "a deadline cannot be zero")
            .help("to keep the event until the next tick, write `defer for 1 tick`")
    };
    Ok(Deadline { delay: delay(written, missing, &zero)?, text })
}

/// `code`, or the `Duration` that it stands for if it is a time such as `200ms`.
pub fn as_argument(code: Code) -> Result<Code> {
    let tokens = tokens::unwrapped(code.tokens.clone());
    let [TokenTree::Literal(literal)] = &tokens[..] else { return Ok(code) };
    let Some((digits, unit)) = number(literal).filter(|_| has_unit(&tokens[0])) else { return Ok(code) };
    let time = duration(&digits, &unit, code.place)?;
    let (secs, nanos) = (time.as_secs(), time.subsec_nanos());
    let value = quote_spanned!(literal.span()=> ::core::time::Duration::new(#secs, #nanos));
    let placed = value.into_iter().map(|mut token| {
        token.set_span(literal.span());
        token
    });
    Ok(Code { text: code.text, ..Code::new(placed.gather()) })
}

/// The finding for a time of zero.
type Zero<'a> = &'a dyn Fn(Place) -> Finding;

fn delay(tokens: Vec<TokenTree>, missing: Finding, zero: Zero) -> Result<Delay> {
    let tokens = tokens::unwrapped(tokens);
    let place = Place::of(&tokens).ok_or_else(|| missing.help(UNIT_HELP))?;
    let fail = |message: &str, help: &str| Err(Finding::new(place, message).help(help));
    // In `a.ticks` and `2 * ticks`, the last word is a part of the expression.
    let ends_in_word = tokens.len() > 1 && Code::length(&tokens, Setting::Anywhere, |_| false) < tokens.len();
    match &tokens[..] {
        [count @ .., unit] if ends_in_word && (is_word(Some(unit), "ticks") || is_word(Some(unit), "tick")) => {
            let literal = match &tokens::unwrapped(count.to_vec())[..] {
                [TokenTree::Literal(literal)] => number(literal),
                _ => None,
            };
            literal.map_or_else(
                || Ok(Delay::TicksFrom(Code::new(count.to_vec()))),
                |(digits, _)| ticks(&digits, place, zero),
            )
        }
        [TokenTree::Literal(literal)] => match number(literal) {
            Some((digits, unit)) if unit == "ticks" => ticks(&digits, place, zero),
            Some((digits, unit)) => time(&digits, &unit, place, zero),
            None => fail(&format!("`{literal}` is not a time"), UNIT_HELP),
        },
        [TokenTree::Literal(literal), TokenTree::Ident(unit)] => match unit_nanos(&unit.to_string()) {
            Some(_) => fail("a unit follows its number without a space", &format!("write `{literal}{unit}`")),
            None => fail(&format!("`{unit}` is not a unit of time"), UNIT_HELP),
        },
        [minus, TokenTree::Literal(_)] if is_char(Some(minus), '-') => fail("a time cannot be negative", UNIT_HELP),
        [_, TokenTree::Ident(unit)] if ends_in_word => fail(
            &format!("`{unit}` cannot follow an expression"),
            "write a `Duration`, such as `Duration::from_secs_f32(…)`, or `… ticks`",
        ),
        _ if tokens.iter().any(has_unit) => fail(
            "a time with a unit cannot be part of an expression",
            "write the whole expression with `Duration`s, such as `Duration::from_secs(2) + extra`",
        ),
        _ => Ok(Delay::TimeFrom(Code::new(tokens))),
    }
}

/// A literal's decimal digits and its suffix.
fn number(literal: &Literal) -> Option<(String, String)> {
    // syn's conversion is quadratic in the length, and no time needs this many digits.
    let is_short = literal.to_string().len() < 100;
    match is_short.then(|| syn::Lit::new(literal.clone()))? {
        syn::Lit::Int(int) => Some((int.base10_digits().to_owned(), int.suffix().to_owned())),
        syn::Lit::Float(float) => Some((float.base10_digits().to_owned(), float.suffix().to_owned())),
        _ => None,
    }
}

fn unit_nanos(unit: &str) -> Option<u128> {
    UNITS.iter().find(|(name, _)| *name == unit).map(|&(_, nanos)| nanos)
}

fn has_unit(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Literal(literal) if number(literal).is_some_and(|(_, unit)| unit_nanos(&unit).is_some()))
}

fn zero_timer(place: Place) -> Finding {
    Finding::new(place, "a timer cannot have a time of zero")
        .help("to move on at once, use `done`; to move on in the next frame, use `tick`")
}

fn ticks(digits: &str, place: Place, zero: Zero) -> Result<Delay> {
    match digits.parse() {
        Ok(0) => Err(zero(place)),
        Ok(count) => Ok(Delay::Ticks(count)),
        Err(_) => Err(Finding::new(place, format!("a count of ticks is a whole number from 1 to {}", u32::MAX))),
    }
}

fn time(digits: &str, unit: &str, place: Place, zero: Zero) -> Result<Delay> {
    let time = duration(digits, unit, place)?;
    if time.is_zero() { Err(zero(place)) } else { Ok(Delay::Time(time)) }
}

fn duration(digits: &str, unit: &str, place: Place) -> Result<Duration> {
    let Some(unit_nanos) = unit_nanos(unit) else {
        let message = if unit.is_empty() {
            format!("`{digits}` needs a unit")
        } else {
            format!("`{unit}` is not a unit of time")
        };
        return Err(Finding::new(place, message).help(UNIT_HELP));
    };
    if digits.contains(['e', 'E', '-']) {
        return Err(Finding::new(place, "a time is a plain positive number with a unit").help(UNIT_HELP));
    }
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let fraction = fraction.trim_end_matches('0');
    let too_fine = || Finding::new(place, "this time is not a whole number of nanoseconds").help("round it");
    let scale = 10_u128.checked_pow(fraction.len() as u32).filter(|_| fraction.len() <= 12).ok_or_else(too_fine)?;
    let scaled = format!("{whole}{fraction}").parse::<u128>().ok().and_then(|number| number.checked_mul(unit_nanos));
    match scaled.filter(|scaled| scaled / scale <= Duration::MAX.as_nanos()) {
        None => Err(Finding::new(place, "this time is longer than a `Duration` can hold")),
        Some(scaled) if scaled % scale != 0 => Err(too_fine()),
        Some(scaled) => {
            let nanos = scaled / scale;
            Ok(Duration::new((nanos / NANOS_PER_SEC) as u64, (nanos % NANOS_PER_SEC) as u32))
        }
    }
}
