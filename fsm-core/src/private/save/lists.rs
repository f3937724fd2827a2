//! `History`, `Inbox` and `Timers` are saved as a list, oldest first.

use core::marker::PhantomData;

use serde::de::Error;
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::fields::load_tuple;
use super::parts::{Parts, read_sequence};
use crate::ring::Ring;
use crate::timers::list::List;

impl<T: Serialize, const N: usize> Serialize for Ring<T, N> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(self.iter())
    }
}

impl<T: Serialize, const N: usize> Serialize for List<T, N> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut items = to.serialize_seq(Some(self.len()))?;
        self.iter().try_for_each(|item| items.serialize_element(item))?;
        items.end()
    }
}

impl<'de, T: Deserialize<'de>, const N: usize> Deserialize<'de> for Ring<T, N> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let mut ring = Self::new();
        read_items(from, N, |item| ring.push_back(item).is_ok()).map(|()| ring)
    }
}

impl<'de, T: Deserialize<'de>, const N: usize> Deserialize<'de> for List<T, N> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let mut list = Self::new();
        read_items(from, N, |item| list.push(item).is_ok()).map(|()| list)
    }
}

/// Reads each pair with [`load_tuple`], which says why serde's own tuples will not do.
pub(crate) fn load_pairs<'de, A: Deserialize<'de>, B: Deserialize<'de>, const N: usize, D: Deserializer<'de>>(
    from: D,
) -> Result<Ring<(A, B), N>, D::Error> {
    struct Pair<A, B>(A, B);

    impl<'de, A: Deserialize<'de>, B: Deserialize<'de>> Deserialize<'de> for Pair<A, B> {
        fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
            load_tuple(from).map(|(first, (second, ()))| Self(first, second))
        }
    }

    let mut ring = Ring::new();
    read_items(from, N, |Pair(first, second)| ring.push_back((first, second)).is_ok()).map(|()| ring)
}

/// `add` says whether there was room.
fn read_items<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    from: D,
    room: usize,
    add: impl FnMut(T) -> bool,
) -> Result<(), D::Error> {
    read_sequence(from, &mut Items { room, add, item: PhantomData })
}

struct Items<T, F> {
    room: usize,
    add: F,
    item: PhantomData<T>,
}

impl<'de, T: Deserialize<'de>, F: FnMut(T) -> bool> Parts<'de> for Items<T, F> {
    const EXPECTING: &'static str = "a list";

    fn part<D: Deserializer<'de>>(&mut self, _: usize, value: D) -> Result<(), D::Error> {
        let fits = (self.add)(T::deserialize(value)?);
        fits.then_some(())
            .ok_or_else(|| Error::custom(format_args!("the save has more than the {} items that fit", self.room)))
    }
}
