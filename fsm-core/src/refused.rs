use core::fmt;

/// Why `force` or `new_in` could not go to a state. Nothing has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Refused {
    /// A state that would be entered has data without a default.
    #[non_exhaustive]
    NeedsData {
        /// The name of that state.
        state: &'static str,
        /// The name of the data.
        data: &'static str,
    },
    /// A state that would be entered is reached only through `push`, and would have nothing to
    /// return to.
    #[non_exhaustive]
    OnlyPushed {
        /// The name of that state.
        state: &'static str,
    },
}

impl fmt::Display for Refused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NeedsData { state, data } => {
                write!(f, "cannot jump into `{state}`: its `{data}` has no default")
            }
            Self::OnlyPushed { state } => {
                write!(f, "cannot jump into `{state}`: only `push` leads there")
            }
        }
    }
}

impl core::error::Error for Refused {}
