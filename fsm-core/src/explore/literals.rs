//! Events as Rust, from the `Debug` text of their fields.

use core::any::type_name;
use core::fmt::Debug;
use core::time::Duration;
use std::borrow::ToOwned;
use std::format;
use std::string::String;
use std::vec::Vec;

use super::keys::Seen;

/// `(&&Seen(value))` has the methods of this trait if the value is `Debug`, and else those of the next.
pub trait InWords {
    fn __text(self) -> String;
    fn __rust(self) -> String;
}

impl<T: Debug> InWords for &&Seen<'_, T> {
    fn __text(self) -> String {
        format!("{:?}", self.0)
    }

    fn __rust(self) -> String {
        as_rust(type_name::<T>(), &self.__text())
    }
}

pub trait InNoWords {
    fn __text(self) -> String;
    fn __rust(self) -> String;
}

impl<T> InNoWords for &Seen<'_, T> {
    fn __text(self) -> String {
        format!("a `{}`", type_name::<T>())
    }

    fn __rust(self) -> String {
        format!("todo!(\"{}\")", type_name::<T>())
    }
}

/// Each field has its name, if it has one.
pub fn event_as_rust(variant: &str, fields: &[(&str, String)]) -> String {
    let has_names = fields.iter().any(|(name, _)| !name.is_empty());
    let fields = fields.iter().map(|(name, value)| if has_names { format!("{name}: {value}") } else { value.clone() });
    match (Vec::from_iter(fields).join(", "), has_names) {
        (fields, true) => format!("{variant} {{ {fields} }}"),
        (fields, false) if fields.is_empty() => variant.to_owned(),
        (fields, false) => format!("{variant}({fields})"),
    }
}

pub fn duration_as_rust(time: Duration) -> String {
    match (time.as_secs(), time.subsec_nanos()) {
        (secs, 0) => format!("Duration::from_secs({secs})"),
        (0..1_000_000, nanos) if nanos % 1_000_000 == 0 => format!("Duration::from_millis({})", time.as_millis()),
        (secs, nanos) => format!("Duration::new({secs}, {nanos})"),
    }
}

/// Mends `shown` for the types whose `Debug` is known not to be Rust.
fn as_rust(ty: &str, shown: &str) -> String {
    if let Some(referent) = ty.strip_prefix('&').filter(|&referent| referent != "str") {
        let (sign, referent) = referent.strip_prefix("mut ").map_or(("&", referent), |it| ("&mut ", it));
        return format!("{sign}{}", as_rust(referent, shown));
    }
    let (path, inner) = ty.strip_suffix('>').and_then(|ty| ty.split_once('<')).unwrap_or((ty, ""));
    let (name, word) = (path.rsplit("::").next().unwrap_or(path), shown.split(['(', ' ']).next().unwrap_or(shown));
    let is_standard = ["core::", "alloc::", "std::"].iter().any(|root| path.starts_with(root)) || !path.contains("::");
    match (name, is_standard) {
        ("String", true) => format!("{shown}.to_owned()"),
        ("Vec", true) if inner.ends_with("::String") && shown != "[]" => format!("{shown}.map(String::from).to_vec()"),
        ("Vec", true) => format!("vec!{shown}"),
        ("Box" | "Rc" | "Arc", true) if inner == "str" || inner.starts_with('[') => format!("{name}::from({shown})"),
        ("Box" | "Rc" | "Arc", true) => format!("{name}::new({})", as_rust(inner, shown)),
        ("Option", true) => match shown.strip_prefix("Some(").and_then(|rest| rest.strip_suffix(')')) {
            Some(value) => format!("Some({})", as_rust(inner, value)),
            None => shown.to_owned(),
        },
        ("Duration", true) => duration_shown_as(shown).map_or(shown.to_owned(), duration_as_rust),
        ("f32" | "f64", true) => {
            shown.replace("inf", &format!("{name}::INFINITY")).replace("NaN", &format!("{name}::NAN"))
        }
        (_, false) if word != name && !ty.starts_with(['(', '[']) && word.starts_with(char::is_alphabetic) => {
            format!("{name}::{shown}")
        }
        _ => shown.to_owned(),
    }
}

fn duration_shown_as(shown: &str) -> Option<Duration> {
    let mut units = [("ns", 0), ("µs", 3), ("ms", 6), ("s", 9)].into_iter();
    let (number, digits) = units.find_map(|(unit, digits)| Some((shown.strip_suffix(unit)?, digits)))?;
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    format!("{whole}{fraction:0<digits$}").parse().ok().map(crate::newer_std::duration_from_nanos)
}
