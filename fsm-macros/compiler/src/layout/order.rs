//! Reduces crossings by sifting: each block in turn tries every place among those of its level.

use super::dice::Dice;
use super::layers::{Block, Kind, Layers};
use crate::lean::Lean;
use crate::ordered::Map;

/// Sifting stops after this many rounds without a gain.
const PATIENCE: usize = 2;

/// One end of a link, seen from the block that holds it.
#[derive(Clone, Copy)]
struct End {
    level: usize,
    gap: usize,
    is_upper: bool,
    other: usize,
}

struct Sifter<'a, 'g> {
    layers: &'a mut Layers<'g>,
    ends: Vec<Vec<End>>,
    positions: Vec<usize>,
}

/// Returns the crossings that are left, and adds the pairs of blocks that it compared to `work`.
pub(super) fn reduce_crossings(layers: &mut Layers, dice: &mut Dice, work: &mut usize) -> usize {
    let mut ends = vec![Vec::new(); layers.blocks.len()];
    for (link, end) in layers.links.iter().concat_map(|link| [(link, 0), (link, 1)]) {
        let seen = End { level: link.level, gap: link.gap, is_upper: end == 0, other: link.ends[1 - end] };
        ends[link.ends[end]].push(seen);
        let holder = layers.holder(link, end);
        if holder != link.ends[end] {
            ends[holder].push(seen);
        }
    }
    let is_fixed = |block: usize| match layers.blocks[block].kind {
        Kind::Title => true,
        Kind::Node => block == 0 || layers.is_tile(block),
        Kind::Line => false,
    };
    let mut movable: Vec<usize> = (0..layers.blocks.len()).filter(|&block| !is_fixed(block)).gather();

    let mut sifter = Sifter { positions: positions(layers), layers, ends };
    let (mut crossings, mut idle_rounds) = (sifter.crossings(), 0);
    while crossings > 0 && idle_rounds < PATIENCE {
        dice.shuffle(&mut movable);
        let mut gain = 0;
        for &block in &movable {
            gain += sifter.sift(block, dice);
            *work += sifter.layers.orders[sifter.layers.blocks[block].level].len();
        }
        crossings = crossings.saturating_sub(gain);
        idle_rounds = if gain == 0 { idle_rounds + 1 } else { 0 };
    }
    sifter.crossings()
}

/// Numbers all blocks from left to right, each node before the blocks inside it.
pub fn positions(layers: &Layers) -> Vec<usize> {
    let mut positions = vec![0; layers.blocks.len()];
    number(&layers.orders, &layers.orders[0], 1, &mut positions);
    positions
}

fn number(orders: &[Vec<usize>], blocks: &[usize], mut next: usize, positions: &mut [usize]) -> usize {
    for &block in blocks {
        positions[block] = next;
        next = if block < orders.len() { number(orders, &orders[block], next + 1, positions) } else { next + 1 };
    }
    next
}

impl Sifter<'_, '_> {
    /// Moves `block` to one of its best places, and returns how many crossings that saves.
    fn sift(&mut self, block: usize, dice: &mut Dice) -> usize {
        let &Block { level, top, bottom, .. } = &self.layers.blocks[block];
        let (order, blocks) = (&self.layers.orders[level][..], &self.layers.blocks[..]);
        let (mut crossings, mut old, mut best, mut ties, mut place) = (0, (1, 0), (1, 0), 1, 1);
        for &other in &order[1..] {
            if other == block {
                old = (place, crossings);
                continue;
            }
            place += 1;
            if blocks[other].top <= bottom && top <= blocks[other].bottom {
                crossings += self.cost_of_passing(block, other);
            }
            ties = if crossings < best.1 { 1 } else { ties + usize::from(crossings == best.1) };
            if crossings <= best.1 && dice.below(ties) == 0 {
                best = (place, crossings);
            }
        }
        let (first, last) = (old.0.min(best.0), old.0.max(best.0));
        let start = self.positions[order[first]];
        let passed = &mut self.layers.orders[level][first..=last];
        if best.0 > old.0 {
            passed.rotate_left(1)
        } else {
            passed.rotate_right(1)
        }
        number(&self.layers.orders, &self.layers.orders[level][first..=last], start, &mut self.positions);
        (old.1 - best.1) as usize
    }

    /// The change in crossings when `block` goes from just left of `other` to just right of it.
    fn cost_of_passing(&self, block: usize, other: usize) -> isize {
        let (positions, ours, theirs) = (&self.positions[..], &self.ends[block][..], &self.ends[other][..]);
        let (line, other_line, here) = (&self.layers.blocks[block], &self.layers.blocks[other], positions[other]);
        let mut cost = 0;
        for end in ours {
            let far = positions[end.other];
            for their_end in theirs {
                if end.gap == their_end.gap && end.level == their_end.level && end.is_upper == their_end.is_upper {
                    cost += positions[their_end.other].cmp(&far) as isize;
                }
            }
            if runs_through(other_line, end.level, end.gap) {
                cost += if far < here { 1 } else { -1 };
            }
        }
        for end in theirs {
            if runs_through(line, end.level, end.gap) {
                cost += if positions[end.other] > here { 1 } else { -1 };
            }
        }
        cost
    }

    fn crossings(&self) -> usize {
        let mut gaps: Map<(usize, usize), Vec<[usize; 2]>> = Map::new();
        for link in &self.layers.links {
            gaps.get_or_default((link.level, link.gap)).push(link.ends.map(|block| self.positions[block]));
        }
        let mut count = 0;
        for (&(level, gap), links) in &gaps {
            let lines =
                self.layers.orders[level].iter().filter(|&&block| runs_through(&self.layers.blocks[block], level, gap));
            let lines: Vec<[usize; 2]> = lines.map(|&block| [self.positions[block]; 2]).gather();
            for (index, a) in links.iter().enumerate() {
                let crosses = |b: &&[usize; 2]| a[0] < b[0] && a[1] > b[1] || a[0] > b[0] && a[1] < b[1];
                count += links[..index].iter().chain(&lines).filter(crosses).count();
            }
        }
        count
    }
}

fn runs_through(block: &Block, level: usize, gap: usize) -> bool {
    block.level == level && block.top <= gap && gap < block.bottom
}
