//! An ordered map and set that are cheap to compile.
//!
//! Every user builds this crate, and instantiating the standard B-trees and sorts took a fifth of that
//! time.

mod map;
mod order;
mod set;

pub use map::Map;
pub use set::Set;

/// A stable sort.
pub fn sort_by_key<T, K: Ord>(items: &mut Vec<T>, key: impl Fn(&T) -> K) {
    let mut sorted = Map::new();
    for item in std::mem::take(items) {
        sorted.insert((key(&item), sorted.len()), item);
    }
    items.extend(sorted.into_values());
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use fastrand::Rng;

    use super::{Map, sort_by_key};

    #[test]
    fn the_map_behaves_as_a_b_tree_while_it_grows_and_empties() {
        let (mut rng, mut ours, mut model) = (Rng::with_seed(1), Map::new(), BTreeMap::new());
        for step in 0..30_000 {
            let key = rng.u32(..1_500);
            match if step < 10_000 { rng.u8(..3) } else { 2 } {
                0 => assert_eq!(ours.insert(key, step), model.insert(key, step)),
                1 => assert_eq!(ours.get_or_insert_with(key, || step), model.entry(key).or_insert(step)),
                _ => assert_eq!(ours.remove(&key), model.remove(&key)),
            }
            assert_eq!((ours.len(), ours.get(&(key / 2))), (model.len(), model.get(&(key / 2))));
            if step % 100 == 0 {
                assert!(ours.range(key..key + 300).eq(model.range(key..key + 300)));
                assert!(ours.iter().eq(&model) && ours.clone().into_iter().eq(model.clone()));
            }
        }
        assert!(ours.is_empty());
    }

    #[test]
    fn the_sort_is_stable() {
        let mut rng = Rng::with_seed(1);
        let mut ours = Vec::from_iter((0..1_000).map(|place| (rng.u8(..20), place)));
        let mut model = ours.clone();
        sort_by_key(&mut ours, |&(key, _)| key);
        model.sort_by_key(|&(key, _)| key);
        assert_eq!(ours, model);
    }
}
