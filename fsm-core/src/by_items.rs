/// Compares, hashes and shows a bounded collection by its `len` and `iter()`, and not by where its items lie.
macro_rules! impl_by_items {
    ($collection:ident) => {
        impl<T: PartialEq, const N: usize> PartialEq for $collection<T, N> {
            fn eq(&self, other: &Self) -> bool {
                self.iter().eq(other.iter())
            }
        }

        impl<T: Eq, const N: usize> Eq for $collection<T, N> {}

        impl<T: core::hash::Hash, const N: usize> core::hash::Hash for $collection<T, N> {
            fn hash<H: core::hash::Hasher>(&self, state: &mut H) {
                self.len.hash(state);
                self.iter().for_each(|item| item.hash(state));
            }
        }

        impl<T: core::fmt::Debug, const N: usize> core::fmt::Debug for $collection<T, N> {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.debug_list().entries(self.iter()).finish()
            }
        }
    };
}

pub(crate) use impl_by_items;
