/// The states that have become done and whose `done` rows have not had their turn, one bit each.
///
/// Between calls it is empty, unless a call was cut short or a loaded save could not rest where it was.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Owed<const BYTES: usize>([u8; BYTES]);

impl<const BYTES: usize> Owed<BYTES> {
    pub const NOTHING: Self = Self([0; BYTES]);

    #[inline]
    pub const fn add(&mut self, turn: u16) {
        self.0[turn as usize / 8] |= 1 << (turn % 8);
    }

    #[inline]
    pub const fn remove(&mut self, turn: u16) {
        self.0[turn as usize / 8] &= !(1 << (turn % 8));
    }

    #[inline]
    pub const fn has(&self, turn: u16) -> bool {
        self.0[turn as usize / 8] & 1 << (turn % 8) != 0
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        *self == Self::NOTHING
    }

    pub fn first(&self) -> Option<u16> {
        let (index, bits) = (0..).zip(self.0).find(|&(_, bits)| bits != 0)?;
        Some(index * 8 + bits.trailing_zeros() as u16)
    }
}
