//! The entry point of `fsm_core::fsm!`. Depend on `fsm-core`, not on this crate.

/// Expands `$crate reader table`.
#[doc(hidden)]
#[proc_macro]
pub fn fsm(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    fsm_compiler::expand(input.into()).into()
}
