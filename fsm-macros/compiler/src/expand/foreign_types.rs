//! The types of a part, as a host names them: by their numbers, through the part's own type.

use proc_macro2::{Literal, Span, TokenStream, TokenTree};
use quote::quote;

use super::renaming::each_state;
use crate::lean::Lean;
use crate::rust::Type;
use crate::syntax::{EventEnum, Table};

/// Shows `visit` the type of each datum and field, with its number.
fn each_type(part: &mut Table, visit: &mut dyn FnMut(usize, &mut Type)) {
    let mut number = EventEnum::FIRST + event_enums_within(part).len();
    let mut next = |ty: &mut Type| {
        number += 1;
        visit(number, ty);
    };
    each_state(part.top_level(), &mut |state| state.data.iter_mut().for_each(|datum| next(&mut datum.ty)));
    let events = part.all_events_mut();
    events.concat_map(|it| &mut it.payload).concat_map(|it| &mut it.fields).for_each(|field| next(&mut field.ty));
}

/// Those of the parts within `part` that are as visible as it is, each with the path that `part` has for it.
pub fn event_enums_within(part: &Table) -> Vec<(&TokenStream, &EventEnum)> {
    let own = part.machine.visibility.to_string();
    let all = part.included.iter().concat_map(|it| it.event_enums.iter().map(|events| (&it.written.path, events)));
    all.filter(|(_, events)| own.is_empty() || events.visibility == own || events.visibility == "pub").gather()
}

/// What a number stands for.
pub struct LentType {
    pub number: usize,
    pub ty: TokenStream,
    /// Whether a part within gives it, which may be too private to be named in a signature.
    pub is_passed_on: bool,
}

/// All but the part's own event enum. From here on, the part too names by their numbers the types that it passes on.
pub fn lent_types(part: &mut Table, core: &TokenTree) -> Vec<LentType> {
    let (lifetime, mut types) =
        (syn::Lifetime { apostrophe: Span::call_site(), ident: part.event_lifetime() }, Vec::new());
    for (index, (path, events)) in event_enums_within(part).into_iter().enumerate() {
        let ty = projection(core, path, events.number, &quote!(#lifetime));
        types.push(LentType { number: EventEnum::FIRST + 1 + index, ty, is_passed_on: false });
    }
    let name = part.machine.name.clone().map(|mut name| {
        name.set_span(Span::call_site());
        name
    });
    each_type(part, &mut |number, ty| {
        let Some((_, rest)) = ty.named_rest() else { return };
        types.push(LentType { number, ty: rest.with_one_lifetime, is_passed_on: ty.is_respelled });
        if ty.is_respelled {
            name_by_number(ty, core, &quote!(#name), number);
        }
    });
    part.name_lifetimes();
    types
}

/// Makes the types of `part` mean the same where it is found at `path`.
pub fn make_foreign(part: &mut Table, core: &TokenTree, path: &TokenStream) {
    each_type(part, &mut |number, ty| name_by_number(ty, core, path, number));
}

fn name_by_number(ty: &mut Type, core: &TokenTree, path: &TokenStream, number: usize) {
    if let Some((reference, rest)) = ty.named_rest() {
        let lifetime = if rest.lifetimes.is_empty() { quote!('static) } else { quote!('_) };
        let rest = projection(core, path, number, &lifetime);
        ty.respell(quote!(#reference #rest));
    }
}

fn projection(core: &TokenTree, path: &TokenStream, number: usize, lifetime: &TokenStream) -> TokenStream {
    let number = Literal::usize_unsuffixed(number);
    quote!(<#path as #core::PartType<#lifetime, #number>>::Type)
}
