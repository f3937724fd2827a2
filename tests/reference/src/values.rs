//! State data and payloads that notice their drop.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fmt::{self, Debug};
use std::rc::Rc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The numbers of the values that have not been dropped.
#[derive(Default)]
pub struct Census {
    pub tokens: RefCell<BTreeSet<u32>>,
    pub parcels: RefCell<Vec<u32>>,
}

thread_local! {
    /// Where a value that is loaded comes back to life.
    static LOADING_INTO: RefCell<Rc<Census>> = RefCell::default();
}

impl Census {
    pub fn adopt_loaded_values(self: &Rc<Self>) {
        LOADING_INTO.set(Rc::clone(self));
    }
}

/// State data that cannot be copied.
pub struct Token {
    id: u32,
    uses: u32,
    census: Rc<Census>,
}

impl Token {
    pub(crate) fn new(id: u32, census: &Rc<Census>) -> Self {
        assert!(census.tokens.borrow_mut().insert(id), "token {id} exists twice");
        Self { id, uses: 0, census: Rc::clone(census) }
    }

    pub fn peek(&self) -> (u32, u32) {
        (self.id, self.uses)
    }

    pub fn touch(&mut self) -> (u32, u32) {
        self.uses += 1;
        self.peek()
    }
}

impl Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.peek().fmt(f)
    }
}

impl Serialize for Token {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.peek().serialize(to)
    }
}

impl<'de> Deserialize<'de> for Token {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let (id, uses) = Deserialize::deserialize(from)?;
        let mut token = LOADING_INTO.with_borrow(|census| Self::new(id, census));
        token.uses = uses;
        Ok(token)
    }
}

impl Drop for Token {
    fn drop(&mut self) {
        assert!(self.census.tokens.borrow_mut().remove(&self.id), "token {} was dropped twice", self.id);
    }
}

/// A payload that tells one event from another of its name. It can be cloned, as regions need.
pub struct Parcel {
    pub(crate) id: u32,
    census: Rc<Census>,
}

impl Parcel {
    pub(crate) fn new(id: u32, census: &Rc<Census>) -> Self {
        census.parcels.borrow_mut().push(id);
        Self { id, census: Rc::clone(census) }
    }
}

impl Clone for Parcel {
    fn clone(&self) -> Self {
        Self::new(self.id, &self.census)
    }
}

impl Debug for Parcel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.id.fmt(f)
    }
}

impl Serialize for Parcel {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.id.serialize(to)
    }
}

impl<'de> Deserialize<'de> for Parcel {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let id = Deserialize::deserialize(from)?;
        Ok(LOADING_INTO.with_borrow(|census| Self::new(id, census)))
    }
}

impl Drop for Parcel {
    fn drop(&mut self) {
        let mut parcels = self.census.parcels.borrow_mut();
        let place = parcels.iter().position(|&id| id == self.id).expect("a parcel was dropped twice");
        parcels.remove(place);
    }
}
