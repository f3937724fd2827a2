//! Rows in different regions that one event can fire together.

use std::ops::Range;

use super::{Member, MemberId, Move, Plan};
use crate::model::Row;
use crate::ordered::Set;

fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start.max(b.start) < a.end.min(b.end)
}

impl Plan<'_> {
    /// The lanes that `member` claims by leaving something: none if it stays, else at least those of
    /// its source. A `match` claims what any arm would, and a `pop` at least this much.
    pub fn lanes_left(&self, member: &Member) -> Range<usize> {
        let places = member.moves.iter().filter_map(|movement| match movement {
            Move::Pop { parents } => parents.first().copied(),
            _ => movement.outermost().first().map(|&entered| self.place_of(entered)),
        });
        places.min().map_or(0..0, |outermost| self.slots.lanes.of(outermost.min(member.source)))
    }

    /// Those of one event's `members` that take its payload while a later one may need it too.
    pub fn sharing_payload(&self, members: &[MemberId], takes_payload: impl Fn(&Row) -> bool) -> Set<MemberId> {
        let (mut sharing, mut later) = (Set::new(), Set::new());
        let rows =
            members.chunk_by(|&a, &b| self.member(a).row == self.member(b).row).filter(|_| self.tree.has_regions);
        for same_row in rows.rev().filter(|same_row| takes_payload(self.row_of(self.member(same_row[0])))) {
            for &id in same_row {
                let (source, left) = (self.member(id).source, self.lanes_left(self.member(id)));
                let fires_too = |&(other, start, end): &(_, usize, usize)| {
                    self.tree.are_orthogonal(source, other)
                        && !overlap(&left, &self.slots.lanes.of(other))
                        && !overlap(&left, &(start..end))
                };
                sharing.extend(later.iter().any(fires_too).then_some(id));
            }
            later.extend(same_row.iter().map(|&id| self.member(id)).map(|member| {
                let left = self.lanes_left(member);
                (member.source, left.start, left.end)
            }));
        }
        sharing
    }
}
