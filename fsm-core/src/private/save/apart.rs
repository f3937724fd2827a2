//! Numbered stand-ins for serde's traits.
//!
//! rustc cannot choose between the bounds `&'a str: Serialize` and `&'static str: Serialize`. With a different `N`
//! in each, it has no choice to make.

use serde::{Deserialize, Serialize};

pub trait SavedApart<const N: usize> {
    fn view(&self) -> impl Serialize;
}

impl<const N: usize, T: Serialize> SavedApart<N> for T {
    fn view(&self) -> impl Serialize {
        self
    }
}

#[derive(Deserialize)]
#[serde(transparent)]
pub struct Apart<const N: usize, T>(T);

impl<const N: usize, T> Apart<N, T> {
    pub fn into_inner(self) -> T {
        self.0
    }
}
