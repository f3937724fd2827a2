//! The attributes of a generated item.

use proc_macro2::TokenStream;
use quote::quote;

use super::comments;
use crate::model::Model;
use crate::syntax::{Attributes, Derives};

/// The user's attributes, with `summary` as the doc comment if they wrote none, and then `details`.
pub fn documented(attributes: &Attributes, supplied: &[&str], summary: &str, details: &str) -> TokenStream {
    let has_doc = attributes.passed.iter().any(|attribute| attribute.name == "doc");
    let of_part = (attributes.is_from_part && !attributes.doc.is_empty()).then(|| comments::copied(attributes, "", ""));
    let summary = (!has_doc).then(|| doc_attribute(of_part.as_deref().unwrap_or(summary)));
    let passed = Derives::of(attributes).without(supplied);
    let details = (!details.is_empty()).then(|| doc_attribute(details));
    quote!(#summary #passed #details)
}

/// Text that may hold copies of the user's comments. A listing in those must not become a doctest, or a second one.
pub fn doc_attribute(text: &str) -> TokenStream {
    let may_have_a_listing = ["```", "~~~", "    ", "\t"].iter().any(|mark| text.contains(mark));
    if may_have_a_listing { quote!(#[cfg_attr(not(doctest), doc = #text)]) } else { quote!(#[doc = #text]) }
}

/// A part may be private, or local to a function, and so have no page.
pub fn links_to_parts(model: &Model) -> TokenStream {
    let allow = quote!(#[allow(rustdoc::private_intra_doc_links, rustdoc::broken_intra_doc_links)]);
    if model.included.is_empty() { TokenStream::new() } else { allow }
}
