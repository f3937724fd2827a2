//! `collect` and `flat_map` as plain loops.
//!
//! Every user builds this crate. The standard methods compile a size hint and a fold for each chain of adapters, which
//! only pay in optimised code, and came to a fifth of this crate's.

use proc_macro2::{TokenStream, TokenTree};

use crate::ordered::{Map, Set};

pub trait Lean: Iterator + Sized {
    /// As `collect`.
    fn gather<C: Collection<Self::Item>>(self) -> C {
        let mut collection = C::default();
        for item in self {
            collection.put(item);
        }
        collection
    }

    /// As `flat_map`.
    fn concat_map<U: IntoIterator, F: FnMut(Self::Item) -> U>(self, inner_of: F) -> ConcatMap<Self, F, U::IntoIter> {
        ConcatMap { outer: self, inner_of, inner: None }
    }
}

impl<I: Iterator> Lean for I {}

#[derive(Clone)]
pub struct ConcatMap<I, F, J> {
    outer: I,
    inner_of: F,
    inner: Option<J>,
}

impl<I: Iterator, U: IntoIterator, F: FnMut(I::Item) -> U> Iterator for ConcatMap<I, F, U::IntoIter> {
    type Item = U::Item;

    fn next(&mut self) -> Option<U::Item> {
        loop {
            if let Some(inner) = &mut self.inner
                && let item @ Some(_) = inner.next()
            {
                return item;
            }
            self.inner = Some((self.inner_of)(self.outer.next()?).into_iter());
        }
    }
}

pub trait Collection<T>: Default {
    fn put(&mut self, item: T);
}

impl<T> Collection<T> for Vec<T> {
    fn put(&mut self, item: T) {
        self.push(item);
    }
}

impl<T: Ord> Collection<T> for Set<T> {
    fn put(&mut self, item: T) {
        self.insert(item);
    }
}

impl<K: Ord, V> Collection<(K, V)> for Map<K, V> {
    fn put(&mut self, (key, value): (K, V)) {
        self.insert(key, value);
    }
}

impl<T: AsRef<str>> Collection<T> for String {
    fn put(&mut self, item: T) {
        self.push_str(item.as_ref());
    }
}

impl Collection<TokenStream> for TokenStream {
    fn put(&mut self, item: TokenStream) {
        self.extend([item]);
    }
}

impl Collection<TokenTree> for TokenStream {
    fn put(&mut self, item: TokenTree) {
        self.extend([item]);
    }
}
