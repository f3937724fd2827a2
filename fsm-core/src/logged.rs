//! `defmt::Format` for rejections. As with `Debug`, neither payloads nor the machine need have it.

use defmt::{Format, Formatter, write};

use crate::{Cause, Failed, MachineEvent, Rejected};

impl<S, E: MachineEvent> Format for Rejected<S, E> {
    fn format(&self, f: Formatter<'_>) {
        write!(f, "`{=str}` rejected `{=str}`: {}", self.state_name, self.event.name(), self.reason);
    }
}

impl<V: MachineEvent, E: Format> Format for Cause<V, E> {
    fn format(&self, f: Formatter<'_>) {
        match self {
            Self::Rejected(rejected) => write!(f, "{}", rejected),
            Self::Error(error) => write!(f, "{}", error),
        }
    }
}

impl<M, V: MachineEvent, E: Format> Format for Failed<M, V, E> {
    fn format(&self, f: Formatter<'_>) {
        self.cause.format(f);
    }
}
