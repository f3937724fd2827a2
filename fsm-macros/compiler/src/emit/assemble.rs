//! Runs the generators, and puts their output together.

use proc_macro2::TokenStream;
use quote::quote;

use super::common::context::Context;
use super::common::names::Names;
use super::common::routines::Routines;
use super::common::signatures::Signatures;
use super::docs::{Docs, Reader};
use super::{machine, typed};
use crate::analyse::Plan;
use crate::analyse::outcomes::Outcomes;
use crate::analyse::raises::Raises;

/// `plan` is the one that runs. The docs and `outcomes` are those of `documented`, which may have fewer members.
/// `outcomes` is `None` for a table with errors, whose wrappers then accept any call.
pub fn generate<'a>(
    plan: &'a Plan<'a>,
    raises: &Raises,
    documented: &'a Plan<'a>,
    outcomes: Option<&Outcomes>,
    names: &'a Names,
    reader: Reader,
) -> TokenStream {
    let signatures = Signatures::new(plan, names, raises.queue as usize);
    let cx = &Context::new(plan, names, &signatures, outcomes.is_none());
    let (docs, routines) =
        (&Docs::new(documented, names, outcomes.map(|_| reader)), &mut Routines::new(names, &signatures));
    let page = docs.machine(&|leaf| outcomes.map(|outcomes| typed::calls_of(cx, leaf, outcomes)).unwrap_or_default());
    let outputs = [
        machine::enums(cx, docs, routines),
        machine::definition(cx, &page, routines),
        machine::definitions(cx),
        machine::status(cx, routines),
        machine::drive(cx),
        typed::wrappers(cx, docs, routines, outcomes),
        #[cfg(feature = "serde")]
        super::serde::saves(cx, routines),
        #[cfg(feature = "inspect")]
        super::observe::watched_impl(cx, routines),
        #[cfg(feature = "explore")]
        super::observe::explored_impls(cx, routines),
    ];
    machine::part_arguments::define_checks(cx, routines);
    let conversions = machine::conversions(cx);
    let lone_names = plan.model.makes_claims().then(|| machine::must_bind(plan.model));
    let view = machine::view(cx, routines);
    let (items, impls): (TokenStream, TokenStream) = outputs.into_iter().map(|it| (it.items, it.impls)).unzip();
    let (Routines { definitions, constants, .. }, lint_levels) =
        (routines, plan.model.machine.attributes.lint_levels());
    // rust-analyzer expands the table with and without a marker at the cursor, and expects that at the same
    // offset in both. So the user's code comes before the docs and `TABLE`, which quote it.
    quote! {
        #lint_levels #[allow(clippy::too_many_arguments, clippy::multiple_bound_locations)] const _: () = {
            #view #definitions #constants
            #impls #conversions #lone_names
        };
        #items
    }
}
