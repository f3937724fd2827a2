//! What the inspector reads a machine through.

use proc_macro2::TokenStream;
use quote::quote;

use crate::diagram;
use crate::emit::common::context::Context;
use crate::emit::common::names::{ITERATOR, RESULT, USIZE};
use crate::emit::common::pieces::Output;
use crate::emit::common::routines::Routines;
use crate::emit::common::table;
use crate::emit::common::walk::{self, Walker};

pub fn watched_impl(cx: &Context, routines: &mut Routines) -> Output {
    if !cx.model.machine.options.inspect {
        return Output::default();
    }
    let (private, signatures, inner) = (&cx.names.private, &cx.signatures, &cx.signatures.inner);
    let (watch, table, shape) = (quote!(#private::watch), table::placed_table(cx, routines), walk::shape(cx, routines));
    let (description, svg) =
        (cx.names.private_item("DESCRIPTION"), diagram::standalone(cx.model, diagram::Host::Inspector));
    let (sink, output) = (quote!(#watch::Sink), quote!(#RESULT<(), ::core::convert::Infallible>));
    let walk = walk::walk(
        cx,
        routines,
        &Walker {
            verb: "show",
            scope: signatures.scopes.machine.clone(),
            sink: &sink,
            output: &output,
            data: &|data| {
                let values = data.iter().map(|(_, value)| value);
                quote!(&[#((&#watch::Shown(#values)).__shown()),*])
            },
        },
    );
    let head = signatures.scopes.machine.impl_of(&quote!(#watch::Watched for #inner));
    let impls = quote! {
        #[allow(unused_imports)]
        use #watch::{IfDebug as _, IfNotDebug as _};

        static #description: #watch::Description =
            #watch::Description { table: #table, shape: #shape, svg: #svg };

        #head {
            fn description() -> &'static #watch::Description { &#description }
            #[inline]
            fn watch(&mut self) -> &mut #watch::Watch { &mut self.watch }
            fn leaves(&self) -> impl #ITERATOR<Item = #USIZE> {
                #ITERATOR::map(self.active.leaves(), #private::Leaf::index)
            }
            fn walk(&self, sink: &mut #sink) -> #output { #walk }
        }
    };
    Output { items: TokenStream::new(), impls }
}
