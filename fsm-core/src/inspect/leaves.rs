//! The active leaves in a record. A crowd's are most of the inspector's memory, so a few take no allocation.

use std::boxed::Box;

use serde::{Serialize, Serializer};

/// As many as fit beside the pointer of [`Leaves::Many`].
const FEW: usize = 3;

#[derive(Clone)]
pub enum Leaves {
    Few { count: u8, leaves: [u16; FEW] },
    Many(Box<[u16]>),
}

impl Leaves {
    pub const NONE: Self = Self::Few { count: 0, leaves: [0; FEW] };
}

impl FromIterator<u16> for Leaves {
    fn from_iter<I: IntoIterator<Item = u16>>(given: I) -> Self {
        let (mut given, mut count, mut leaves) = (given.into_iter().peekable(), 0, [0; FEW]);
        for (place, leaf) in leaves.iter_mut().zip(&mut given) {
            (*place, count) = (leaf, count + 1);
        }
        match given.peek() {
            None => Self::Few { count, leaves },
            Some(_) => Self::Many(leaves.into_iter().chain(given).collect()),
        }
    }
}

impl Serialize for Leaves {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Few { count, leaves } => leaves[..usize::from(*count)].serialize(serializer),
            Self::Many(leaves) => leaves.serialize(serializer),
        }
    }
}
