//! A sorted map.

use std::borrow::Borrow;
use std::ops::{Index, Range};

use super::order::{Indices, Order, Spot};

#[derive(Clone, Debug)]
pub struct Map<K, V> {
    items: Vec<(K, V)>,
    order: Order,
}

pub struct Iter<'a, K, V> {
    items: &'a [(K, V)],
    indices: Indices<'a>,
}

impl<K, V> Map<K, V> {
    pub const fn new() -> Self {
        Self { items: Vec::new(), order: Order::new() }
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    pub fn iter(&self) -> Iter<'_, K, V> {
        Iter { items: &self.items, indices: self.order.indices() }
    }

    pub fn keys(&self) -> Keys<'_, K, V> {
        Keys(self.iter())
    }

    pub fn values(&self) -> impl Iterator<Item = &V> {
        self.iter().map(|(_, value)| value)
    }

    pub fn into_values(self) -> impl ExactSizeIterator<Item = V> {
        self.into_iter().map(|(_, value)| value)
    }

    fn find<Q: Ord + ?Sized>(&self, key: &Q) -> (Spot, Option<usize>)
    where
        K: Borrow<Q>,
    {
        let items = self.items.as_slice();
        self.order.find(&|index| items[index].0.borrow().cmp(key))
    }

    pub fn get<Q: Ord + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        let (_, Some(index)) = self.find(key) else { return None };
        Some(&self.items.as_slice()[index].1)
    }
}

impl<K: Ord, V> Map<K, V> {
    pub fn contains_key(&self, key: &K) -> bool {
        self.find(key).1.is_some()
    }

    pub fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        let (_, Some(index)) = self.find(key) else { return None };
        Some(self.value_mut(index))
    }

    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        match self.find(&key) {
            (_, Some(index)) => Some(std::mem::replace(self.value_mut(index), value)),
            (spot, None) => {
                self.add(spot, (key, value));
                None
            }
        }
    }

    pub fn get_or_insert_with(&mut self, key: K, make: impl FnOnce() -> V) -> &mut V {
        let index = match self.find(&key) {
            (_, Some(index)) => index,
            (spot, None) => self.add(spot, (key, make())),
        };
        self.value_mut(index)
    }

    pub fn get_or_default(&mut self, key: K) -> &mut V
    where
        V: Default,
    {
        self.get_or_insert_with(key, V::default)
    }

    fn value_mut(&mut self, index: usize) -> &mut V {
        &mut self.items.as_mut_slice()[index].1
    }

    fn add(&mut self, spot: Spot, item: (K, V)) -> usize {
        let index = self.items.len();
        self.order.insert(spot, index);
        self.items.push(item);
        index
    }

    pub fn remove(&mut self, key: &K) -> Option<V> {
        let (spot, Some(index)) = self.find(key) else { return None };
        let (spot_of_last, _) = self.find(&self.items.last()?.0);
        self.order.replace(spot_of_last, index);
        self.order.remove(spot);
        Some(self.items.swap_remove(index).1)
    }

    pub fn range(&self, range: Range<K>) -> impl Iterator<Item = (&K, &V)> {
        let indices = self.order.indices_from(self.find(&range.start).0);
        Iter { items: &self.items, indices }.take_while(move |(key, _)| **key < range.end)
    }
}

pub struct Keys<'a, K, V>(Iter<'a, K, V>);

impl<'a, K, V> Iterator for Iter<'a, K, V> {
    type Item = (&'a K, &'a V);

    fn next(&mut self) -> Option<Self::Item> {
        let (key, value) = &self.items[self.indices.next()?];
        Some((key, value))
    }
}

impl<'a, K, V> Iterator for Keys<'a, K, V> {
    type Item = &'a K;

    fn next(&mut self) -> Option<&'a K> {
        Some(self.0.next()?.0)
    }
}

impl<K, V> Clone for Keys<'_, K, V> {
    fn clone(&self) -> Self {
        Self(Iter { items: self.0.items, indices: self.0.indices.clone() })
    }
}

impl<K, V> Default for Map<K, V> {
    fn default() -> Self {
        Self::new()
    }
}

impl<K: Ord, V> Index<&K> for Map<K, V> {
    type Output = V;

    fn index(&self, key: &K) -> &V {
        self.get(key).expect("the key is in the map")
    }
}

impl<K: Ord, V> Extend<(K, V)> for Map<K, V> {
    fn extend<I: IntoIterator<Item = (K, V)>>(&mut self, items: I) {
        for (key, value) in items {
            self.insert(key, value);
        }
    }
}

impl<K: Ord, V> FromIterator<(K, V)> for Map<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(items: I) -> Self {
        let mut map = Self::new();
        map.extend(items);
        map
    }
}

impl<'a, K, V> IntoIterator for &'a Map<K, V> {
    type Item = (&'a K, &'a V);
    type IntoIter = Iter<'a, K, V>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<K, V> IntoIterator for Map<K, V> {
    type Item = (K, V);
    type IntoIter = std::vec::IntoIter<(K, V)>;

    fn into_iter(mut self) -> Self::IntoIter {
        self.order.arrange(&mut |a, b| self.items.swap(a, b));
        self.items.into_iter()
    }
}
