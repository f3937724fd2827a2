//! Gives each link that goes sideways a track in its gap, such that few of them cross.

use super::graph::Form;
use super::layers::Layers;
use crate::lean::Lean;

/// Lines that are closer than this look like one.
pub const CLEARANCE: i32 = 8;
/// Two lines on top of each other count as this many crossings.
const OVERLAP: i32 = 4;

/// The links that share one level stretch: a single link, or all that run together at a point.
struct Run {
    /// The point, the end of the links that is there, and whether their edges come in.
    shared: Option<(usize, usize, bool)>,
    links: Vec<usize>,
    /// Where its lines go up, and where they go down, each with a link that does so.
    stems: [Vec<(i32, usize)>; 2],
    left: i32,
    right: i32,
}

pub struct Tracks {
    /// By link, counted from the top of its gap.
    pub of_link: Vec<i32>,
    /// By level and gap.
    pub counts: Vec<Vec<i32>>,
    pub crossings: i32,
    /// Each link that goes down where a link on a lower track goes up, with that link.
    pub overlaps: Vec<[usize; 2]>,
}

/// `ends` are the horizontal positions of each link's ends.
pub fn assign(layers: &Layers, ends: &[[i32; 2]]) -> Tracks {
    let mut gaps: Vec<Vec<Vec<Run>>> =
        layers.last_layers.iter().map(|&last| (0..=last).map(|_| Vec::new()).gather()).gather();
    for (index, link) in layers.links.iter().enumerate() {
        let is_point = |&end: &usize| layers.graph.nodes.get(link.ends[end]).is_some_and(|it| it.form == Form::Point);
        let shared = (0..2).find(is_point).map(|end| (link.ends[end], end, layers.comes_in(link, end)));
        let runs = &mut gaps[link.level][link.gap];
        let place = runs.iter().position(|run| shared.is_some() && run.shared == shared).unwrap_or(runs.len());
        if place == runs.len() {
            runs.push(Run { shared, links: Vec::new(), stems: Default::default(), left: i32::MAX, right: i32::MIN });
        }
        runs[place].add(index, ends[index]);
    }
    let mut tracks = Tracks { of_link: vec![0; ends.len()], counts: Vec::new(), crossings: 0, overlaps: Vec::new() };
    for gaps in gaps {
        let counts = gaps.iter().map(|runs| tracks.fill(runs)).gather();
        tracks.counts.push(counts);
    }
    tracks
}

impl Run {
    fn add(&mut self, link: usize, ends: [i32; 2]) {
        self.links.push(link);
        for (stems, x) in self.stems.iter_mut().zip(ends) {
            stems.extend(stems.iter().all(|it| it.0 != x).then_some((x, link)));
            (self.left, self.right) = (self.left.min(x), self.right.max(x));
        }
    }

    fn is_near(&self, other: &Self) -> bool {
        self.left < other.right + CLEARANCE * 2 && other.left < self.right + CLEARANCE * 2
    }

    /// The crossings if it takes a track above that of `lower`.
    fn cost_above(&self, lower: &Self) -> i32 {
        if !self.is_near(lower) {
            return 0;
        }
        let within = |stems: &[(i32, usize)], run: &Self| {
            stems.iter().filter(|&&(x, _)| run.left < x && x < run.right).count() as i32
        };
        let overlap = self.overlap_above(lower).map_or(0, |_| OVERLAP);
        within(&self.stems[1], lower) + within(&lower.stems[0], self) + overlap
    }

    fn overlap_above(&self, lower: &Self) -> Option<[usize; 2]> {
        self.stems[1].iter().find_map(|&(down, link)| {
            lower.stems[0].iter().find(|(up, _)| (up - down).abs() < CLEARANCE).map(|&(_, other)| [link, other])
        })
    }
}

impl Tracks {
    /// Returns how many tracks the gap needs.
    fn fill(&mut self, runs: &[Run]) -> i32 {
        let mut pending: Vec<&Run> = runs.iter().filter(|run| run.left < run.right).gather();
        let mut placed: Vec<(&Run, i32)> = Vec::new();
        while !pending.is_empty() {
            // What a run loses by going above all that are left.
            let regret = |&index: &usize| -> i32 {
                let run = pending[index];
                pending.iter().map(|other| (run.cost_above(other) - other.cost_above(run)).max(0)).sum()
            };
            let run = pending.remove((0..pending.len()).min_by_key(regret).unwrap_or(0));
            let track = placed.iter().filter(|(it, _)| it.is_near(run)).map(|(_, track)| track + 1).max().unwrap_or(0);
            self.crossings += placed.iter().map(|(upper, _)| upper.cost_above(run)).sum::<i32>();
            self.overlaps.extend(placed.iter().filter_map(|(upper, _)| upper.overlap_above(run)));
            run.links.iter().for_each(|&link| self.of_link[link] = track);
            placed.push((run, track));
        }
        placed.iter().map(|(_, track)| track + 1).max().unwrap_or(0)
    }
}
