//! A sorted map, kept in runs of bounded length.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::ops::{Index, Range};

const LONGEST_RUN: usize = 256;

#[derive(Clone, Debug)]
pub struct Map<K, V> {
    /// None is empty.
    runs: Vec<Vec<(K, V)>>,
    len: usize,
}

pub struct Iter<'a, K, V> {
    runs: &'a [Vec<(K, V)>],
    run: &'a [(K, V)],
}

impl<K, V> Map<K, V> {
    pub const fn new() -> Self {
        Self { runs: Vec::new(), len: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn iter(&self) -> Iter<'_, K, V> {
        Iter { runs: &self.runs, run: &[] }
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

    /// The run in which `key` is or belongs, and its place there.
    fn find<Q: Ord + ?Sized>(&self, key: &Q) -> (usize, Result<usize, usize>)
    where
        K: Borrow<Q>,
    {
        if self.is_empty() {
            return (0, Err(0));
        }
        let run = match bisect(self.runs.len(), &|run| self.runs[run][0].0.borrow().cmp(key)) {
            Ok(run) => run,
            Err(after) => after.saturating_sub(1),
        };
        (run, bisect(self.runs[run].len(), &|at| self.runs[run][at].0.borrow().cmp(key)))
    }

    pub fn get<Q: Ord + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        let (run, Ok(at)) = self.find(key) else { return None };
        Some(&self.runs[run][at].1)
    }
}

fn bisect(len: usize, order: &dyn Fn(usize) -> Ordering) -> Result<usize, usize> {
    let (mut low, mut high) = (0, len);
    while low < high {
        let middle = low + (high - low) / 2;
        match order(middle) {
            Ordering::Less => low = middle + 1,
            Ordering::Equal => return Ok(middle),
            Ordering::Greater => high = middle,
        }
    }
    Err(low)
}

impl<K: Ord, V> Map<K, V> {
    pub fn contains_key(&self, key: &K) -> bool {
        self.find(key).1.is_ok()
    }

    pub fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        let (run, Ok(at)) = self.find(key) else { return None };
        Some(&mut self.runs[run][at].1)
    }

    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        match self.find(&key) {
            (run, Ok(at)) => Some(std::mem::replace(&mut self.runs[run][at].1, value)),
            (run, Err(at)) => {
                self.insert_at(run, at, (key, value));
                None
            }
        }
    }

    pub fn get_or_insert_with(&mut self, key: K, make: impl FnOnce() -> V) -> &mut V {
        match self.find(&key) {
            (run, Ok(at)) => &mut self.runs[run][at].1,
            (run, Err(at)) => self.insert_at(run, at, (key, make())),
        }
    }

    pub fn get_or_default(&mut self, key: K) -> &mut V
    where
        V: Default,
    {
        self.get_or_insert_with(key, V::default)
    }

    fn insert_at(&mut self, mut run: usize, mut at: usize, item: (K, V)) -> &mut V {
        if self.is_empty() {
            self.runs.push(Vec::new());
        } else if self.runs[run].len() == LONGEST_RUN {
            let upper = self.runs[run].split_off(LONGEST_RUN / 2);
            self.runs.insert(run + 1, upper);
            if at > LONGEST_RUN / 2 {
                (run, at) = (run + 1, at - LONGEST_RUN / 2);
            }
        }
        self.len += 1;
        self.runs[run].insert(at, item);
        &mut self.runs[run][at].1
    }

    pub fn remove(&mut self, key: &K) -> Option<V> {
        let (run, Ok(at)) = self.find(key) else { return None };
        let (_, value) = self.runs[run].remove(at);
        if self.runs[run].is_empty() {
            self.runs.remove(run);
        }
        self.len -= 1;
        Some(value)
    }

    pub fn range(&self, range: Range<K>) -> impl Iterator<Item = (&K, &V)> {
        let (run, Ok(at) | Err(at)) = self.find(&range.start);
        let rest = if self.is_empty() {
            self.iter()
        } else {
            Iter { runs: &self.runs[run + 1..], run: &self.runs[run][at..] }
        };
        rest.take_while(move |(key, _)| **key < range.end)
    }
}

pub struct Keys<'a, K, V>(Iter<'a, K, V>);

impl<'a, K, V> Iterator for Iter<'a, K, V> {
    type Item = (&'a K, &'a V);

    fn next(&mut self) -> Option<Self::Item> {
        if let ([], [run, runs @ ..]) = (self.run, self.runs) {
            (self.run, self.runs) = (run, runs);
        }
        let [(key, value), rest @ ..] = self.run else { return None };
        self.run = rest;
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
        Self(Iter { ..self.0 })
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
        let mut items = Vec::new();
        for run in &mut self.runs {
            items.append(run);
        }
        items.into_iter()
    }
}
