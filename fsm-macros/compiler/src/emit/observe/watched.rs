//! What the inspector reads a machine through.

use proc_macro2::TokenStream;
use quote::quote;

use super::values;
use crate::diagram;
use crate::emit::common::context::Context;
use crate::emit::common::kept_events;
use crate::emit::common::names::{ITERATOR, RESULT, USIZE};
use crate::emit::common::pieces::{Output, number};
use crate::emit::common::routines::Routines;
use crate::emit::common::table;
use crate::emit::common::walk::{self, StackOrder, Walker};
use crate::lean::Lean;
use crate::model::Row;

pub fn watched_impl(cx: &Context, routines: &mut Routines) -> Output {
    let Some(watch) = values::watch(cx) else { return Output::default() };
    let (private, signatures, inner) = (&cx.names.private, &cx.signatures, &cx.signatures.inner);
    let (table, shape) = (table::placed_table(cx, routines), walk::shape(cx, routines));
    let (description, svg) =
        (cx.names.private_item("DESCRIPTION"), diagram::standalone(cx.model, diagram::Host::Inspector));
    let (sink, output) = (quote!(#watch::Sink<'_>), quote!(#RESULT<(), ::core::convert::Infallible>));
    let walk = walk::walk(
        cx,
        routines,
        &Walker {
            verb: "show",
            scope: signatures.scopes.machine.clone(),
            sink: &sink,
            output: &output,
            stacks: StackOrder::NewestFirst,
            data: &|data| {
                let values = data.iter().map(|(datum, value)| values::shown(cx, value, datum.attributes.is_withheld));
                quote!(&[#(#values),*])
            },
        },
    );
    let (kept, parts) =
        (show_kept(cx), cx.model.included.first().into_iter().concat_map(|_| &cx.model.rows).map(part_of));
    let head = signatures.scopes.machine.impl_of(&quote!(#watch::Watched for #inner));
    let impls = quote! {
        #[allow(unused_imports)]
        use #watch::{IfDebug as _, IfNotDebug as _};

        static #description: #watch::Description =
            #watch::Description { table: #table, shape: #shape, svg: #svg, parts: &[#(#parts),*] };

        #head {
            fn description() -> &'static #watch::Description { &#description }
            #[inline]
            fn watch(&mut self) -> &mut #watch::Watch { &mut self.watch }
            fn leaves(&self) -> impl #ITERATOR<Item = #USIZE> {
                #ITERATOR::map(self.active.leaves(), #private::Leaf::index)
            }
            fn walk(&self, sink: &mut #sink) -> #output { #kept #walk }
        }
    };
    Output { items: TokenStream::new(), impls }
}

fn show_kept(cx: &Context) -> Option<TokenStream> {
    cx.plan.kept.first()?;
    let arms = cx.plan.kept.iter().map(|&event| {
        let (index, (pattern, fields)) = (number(event.0), values::fields(cx, event, &kept_events::variant(cx, event)));
        quote!(#pattern => sink.kept(#index, deadline, #fields),)
    });
    let otherwise = kept_events::phantom_arm(cx);
    Some(quote!(for (event, deadline) in self.kept.with_deadlines() { match event { #(#arms)* #otherwise } }))
}

/// `Inner in Outer`, or nothing for a row of the table itself.
fn part_of(row: &Row) -> String {
    row.origin.0.iter().map(|hop| hop.included.part.type_name("")).gather::<Vec<_>>().join(" in ")
}
