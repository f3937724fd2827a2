//! Copies of parameters, with our own message for a type that has none.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use super::names::{Names, passed_on};
use crate::model::Model;
use crate::rust::tokens;
use crate::syntax::Parameter;

fn needs_check(parameter: &Parameter) -> bool {
    !parameter.ty.is_reference() && !parameter.ty.is_primitive()
}

/// `parameter` as an argument. rustc blames the type, so it reports a bad one once for all its uses.
pub fn handed_on(parameter: &Parameter, names: &Names) -> TokenStream {
    let (name, ty, core) = (passed_on(&parameter.name), &parameter.ty, &names.core);
    if !needs_check(parameter) {
        return quote!(#name);
    }
    // An `impl Trait` cannot be named in a path.
    let ty =
        if tokens::words(&quote!(#ty)).contains("impl") { quote_spanned!(ty.place.start=> _) } else { quote!(#ty) };
    quote!(<#ty as #core::ReferenceOrCopy>::handed_on(&#name))
}

/// A `const fn` may not drop a value, and that error would come on top of ours.
pub fn forget_parameters(model: &Model) -> TokenStream {
    let names = model.machine.parameters.iter().filter(|it| needs_check(it)).map(|it| passed_on(&it.name));
    quote!(#(let _ = ::core::mem::ManuallyDrop::new(#names);)*)
}
