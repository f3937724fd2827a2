//! Stands in for the library of a release's tests: its manual as doctests, and nothing else.

#[cfg(doctest)]
#[doc(test(attr(deny(warnings), allow(dead_code))))]
mod manual {
    include!(concat!(env!("OUT_DIR"), "/manual.rs"));
}
