//! How a test holds the value for a parameter of some type.

use proc_macro2::TokenStream;
use quote::ToTokens;

use super::types::Type;

pub enum Holding {
    /// It is `Copy`, as a reference to what has no size or lives long is.
    Itself,
    /// These two hold what the parameter refers to.
    Lent,
    LentMutably,
    /// In a `Box`, since it has no size.
    Boxed,
}

impl Holding {
    pub fn of(ty: &Type) -> Self {
        let is_impl = ty
            .text
            .trim_start_matches(['&', '('])
            .trim_start_matches("mut ")
            .trim_start_matches('(')
            .starts_with("impl");
        let is_path = ty.name().is_some_and(|name| ["Path", "OsStr", "CStr"].contains(&name.as_str()));
        match (ty.is_mutable_reference(), ty.may_be_unsized() && !is_impl || is_path) {
            (true, true) => Self::Boxed,
            (true, false) => Self::LentMutably,
            (false, false) if ty.lent.is_some() => Self::Lent,
            (false, _) => Self::Itself,
        }
    }
}

/// The `T` of `&T` and of `&mut T`, without brackets. Any other type as it is.
pub fn referent(ty: &TokenStream) -> TokenStream {
    match syn::parse2(ty.clone()) {
        Ok(syn::Type::Reference(reference)) => match *reference.elem {
            syn::Type::Paren(inner) => inner.elem.into_token_stream(),
            other => other.into_token_stream(),
        },
        _ => ty.clone(),
    }
}
