//! Copies of parameters, with our own message for a type that has none.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};

use super::names::{Names, passed_on};
use crate::model::Model;
use crate::syntax::Parameter;

const PRIMITIVES: &str = "bool char f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize";

fn needs_check(parameter: &Parameter) -> bool {
    !parameter.ty.is_reference() && !PRIMITIVES.split(' ').any(|primitive| parameter.ty.text == primitive)
}

/// `parameter` as an argument. Every use has the span of its type, so rustc reports a bad one once.
pub fn handed_on(parameter: &Parameter, names: &Names) -> TokenStream {
    let mut name = passed_on(&parameter.name);
    if !needs_check(parameter) {
        return quote!(#name);
    }
    let (span, mut core) = (Span::mixed_site().located_at(parameter.ty.place.start), names.core.clone());
    name.set_span(span);
    core.set_span(core.span().located_at(span));
    quote_spanned!(span=> #core::ReferenceOrCopy::handed_on(&#name))
}

/// A `const fn` may not drop a value, and that error would come on top of ours.
pub fn forget_parameters(model: &Model) -> TokenStream {
    let names = model.machine.parameters.iter().filter(|it| needs_check(it)).map(|it| passed_on(&it.name));
    quote!(#(let _ = ::core::mem::ManuallyDrop::new(#names);)*)
}
