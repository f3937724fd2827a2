use core::fmt::{self, Write};

use crate::newer_std::floor_char_boundary;

/// Enough for each of the loader's own messages, with names of usual length.
const ROOM: usize = 250;
const ELLIPSIS: &str = "…";

/// Why [`explain`](super::explain) could not load a save. `E` is the format's error.
pub struct LoadError<E>(pub(super) Cause<E>);

pub(super) enum Cause<E> {
    Format(E),
    Contents(Message),
}

impl<E> LoadError<E> {
    pub(super) const fn of_format(error: E) -> Self {
        Self(Cause::Format(error))
    }

    /// The format's own error if it could not read the bytes, or `None` if what it read does not fit.
    pub const fn format_error(&self) -> Option<&E> {
        match &self.0 {
            Cause::Format(error) => Some(error),
            Cause::Contents(_) => None,
        }
    }
}

impl<E: fmt::Display> fmt::Display for LoadError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Cause::Format(error) => error.fmt(f),
            Cause::Contents(message) => message.fmt(f),
        }
    }
}

impl<E: fmt::Debug> fmt::Debug for LoadError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Cause::Format(error) => f.debug_tuple("LoadError").field(error).finish(),
            Cause::Contents(message) => f.debug_tuple("LoadError").field(&message.text()).finish(),
        }
    }
}

impl<E: fmt::Debug + fmt::Display> core::error::Error for LoadError<E> {}

impl<E: fmt::Debug + fmt::Display> serde::de::Error for LoadError<E> {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self(Cause::Contents(Message::of(&message)))
    }
}

/// Text without an allocator. What does not fit is cut off.
#[derive(Clone, Copy)]
pub(crate) struct Message {
    bytes: [u8; ROOM + ELLIPSIS.len()],
    length: u8,
}

impl Message {
    pub(crate) fn of(text: &dyn fmt::Display) -> Self {
        let mut message = Self { bytes: [0; ROOM + ELLIPSIS.len()], length: 0 };
        if write!(message, "{text}").is_err() {
            message.add(ELLIPSIS);
        }
        message
    }

    fn add(&mut self, text: &str) {
        self.bytes[usize::from(self.length)..][..text.len()].copy_from_slice(text.as_bytes());
        self.length += text.len() as u8;
    }

    fn text(&self) -> &str {
        core::str::from_utf8(&self.bytes[..usize::from(self.length)]).unwrap_or_default()
    }
}

impl Write for Message {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let fitting = floor_char_boundary(text, ROOM - usize::from(self.length));
        self.add(&text[..fitting]);
        if fitting < text.len() { Err(fmt::Error) } else { Ok(()) }
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.text())
    }
}
