//! Chooses where along its edge each label stands.

use super::graph::Size;
use super::layers::Layers;
use crate::lean::Lean;

/// Labels that are wider than this together crowd their layer.
const CROWD: i32 = 420;

/// A layer has two shelves, one above the other. Neighbours on different shelves can stand closer.
#[derive(Clone, Copy)]
pub struct Label {
    pub layer: usize,
    pub shelf: usize,
    pub size: Size,
}

/// By block: the label that it carries.
pub fn place(layers: &Layers, is_staggered: bool) -> Vec<Option<Label>> {
    let mut labels = vec![None; layers.blocks.len()];
    let mut loads: Vec<Vec<i32>> = layers.last_layers.iter().map(|last| vec![0; last + 1]).gather();
    // Those that have no choice go first. The others take the emptiest layer, and else the one nearest their start.
    for has_choice in [false, true] {
        for (edge, chain) in layers.graph.edges.iter().zip(&layers.chains) {
            let (Some(size), Some(trunk)) = (edge.label, chain.trunk) else { continue };
            let line = &layers.blocks[trunk];
            let (load, first) = (&mut loads[line.level], line.top | 1);
            if has_choice == (first + 2 <= line.bottom) {
                let badness = |&layer: &usize| {
                    let from_start = if chain.is_reversed { line.bottom - layer } else { layer - first };
                    (load[layer] + size.width).max(CROWD) + from_start as i32 * 40
                };
                let layer = (first..=line.bottom).step_by(2).min_by_key(badness).unwrap_or(first);
                load[layer] += size.width;
                labels[trunk] = Some(Label { layer, shelf: 0, size });
            }
        }
    }
    for level in layers.levels().filter(|_| is_staggered) {
        let mut counts = vec![0; loads[level].len()];
        for &block in &layers.orders[level] {
            if let Some(label) = labels[block].as_mut().filter(|label| loads[level][label.layer] > CROWD) {
                label.shelf = counts[label.layer] % 2;
                counts[label.layer] += 1;
            }
        }
    }
    labels
}
