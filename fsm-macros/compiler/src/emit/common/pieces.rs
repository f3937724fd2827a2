//! Small pieces of generated code.

use std::ops::Range;

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};

use super::names::{DURATION, NONE, SOME};

/// One generated thing: its public items, and what goes into the anonymous block.
#[derive(Default)]
pub struct Output {
    pub items: TokenStream,
    pub impls: TokenStream,
}

pub fn number(value: usize) -> Literal {
    Literal::usize_unsuffixed(value)
}

pub fn optional(value: Option<impl ToTokens>) -> TokenStream {
    value.map_or(quote!(#NONE), |value| quote!(#SOME(#value)))
}

pub fn range(range: Range<usize>) -> TokenStream {
    let (start, end) = (number(range.start), number(range.end));
    quote!(#start..#end)
}

pub fn duration(time: std::time::Duration) -> TokenStream {
    let (secs, nanos) = (Literal::u64_unsuffixed(time.as_secs()), number(time.subsec_nanos() as usize));
    quote!(#DURATION::new(#secs, #nanos))
}

/// Runs the first of `branches` whose condition holds. That of the last is not tested.
pub fn first_of<C: ToTokens>(branches: impl Iterator<Item = (C, TokenStream)>) -> TokenStream {
    let (mut conditions, mut bodies): (Vec<C>, Vec<TokenStream>) = branches.unzip();
    conditions.pop();
    let last = bodies.pop().unwrap_or_default();
    if conditions.is_empty() { last } else { quote!(#(if #conditions { #bodies } else)* { #last }) }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Shared,
    Mutable,
}

impl Access {
    pub fn keyword(self) -> Option<TokenStream> {
        (self == Self::Mutable).then(|| quote!(mut))
    }

    pub fn borrow(self) -> TokenStream {
        let keyword = self.keyword();
        quote!(&#keyword)
    }
}
