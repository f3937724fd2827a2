use core::fmt;

/// Why a save does not fit the table. It reaches the user as the format's own error.
pub(super) enum Misfit<'a> {
    Format(u32),
    UnknownState(&'a str),
    NoStates,
    NotOneState,
    ListedTwice(&'a str),
    Siblings(&'a str, &'a str),
    NeverSaved(&'a str),
    NothingAbove(&'a str),
    NothingBeneath(&'a str),
    NeverBeneath { saved: &'a str, above: &'a str },
    StackFull(&'a str),
    Timer { state: &'a str, trigger: &'a str },
    MissingData { owner: &'a str, name: &'a str },
    NotOneEvent,
    NeverDeferred(&'a str),
    TooManyKept(usize),
}

impl fmt::Display for Misfit<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // serde-json-core asks for the start of a message, and panics if it gets more.
        if f.precision().is_some() {
            return crate::saves::Message::of(self).fmt(f);
        }
        match *self {
            Self::Format(format) => {
                write!(
                    f,
                    "the save has format {format}, and this version of fsm-core reads formats 1 to {}",
                    super::NEWEST_FORMAT
                )
            }
            Self::UnknownState(name) => write!(
                f,
                "the table has no state `{name}`; if it was renamed, put `#[fsm(alias = \"{name}\")]` on the new one"
            ),
            Self::NoStates => f.write_str("the save has no active state"),
            Self::NotOneState => f.write_str("each entry of `states` must name exactly one state"),
            Self::ListedTwice(state) => write!(f, "the save has `{state}` active twice"),
            Self::Siblings(first, second) => {
                write!(f, "the save has both `{first}` and `{second}` active, which the table does not allow")
            }
            Self::NeverSaved(state) => write!(f, "the save has `{state}` on a stack, and no `push` saves it"),
            Self::NothingAbove(state) => write!(f, "the save has `{state}` on a stack, with no active state above it"),
            Self::NothingBeneath(state) => {
                write!(f, "only `push` leads to `{state}`, and the save has no state for it to return to")
            }
            Self::NeverBeneath { saved, above } => {
                write!(f, "the save has `{saved}` on the stack beneath `{above}`, which no rows lead to")
            }
            Self::StackFull(state) => write!(f, "the save has more states on a stack than fit: no room for `{state}`"),
            Self::Timer { state, trigger } => write!(f, "the saved progress of `{state} + {trigger}` does not fit it"),
            Self::NotOneEvent => f.write_str("each entry of `deferred` must name exactly one event"),
            Self::NeverDeferred(event) => {
                write!(f, "the save has a deferred `{event}`, and no row of the table defers it")
            }
            Self::TooManyKept(room) => {
                write!(f, "the save has more than the {room} deferred events that fit; raise `#[fsm(defer = …)]`")
            }
            Self::MissingData { owner, name } => {
                write!(f, "the save has no `{name}` for `{owner}`, and it has no default that works without parameters")
            }
        }
    }
}
