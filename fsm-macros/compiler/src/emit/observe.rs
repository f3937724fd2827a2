//! What the options `trace` and `inspect` add. Without them, each function here gives nothing.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};

use super::names::{ITERATOR, NONE, RESULT, SOME, USIZE};
use super::storage::Access;
use super::walk::Walker;
use super::{Emitter, Part, number};
use crate::model::EventId;
use crate::plan::Member;

impl Emitter<'_> {
    fn traced(&self, code: impl FnOnce(Ident) -> TokenStream) -> Option<TokenStream> {
        self.model.machine.options.trace.then(|| code(self.source()))
    }

    /// A call of `function` in `fsm_core`'s `watch`, with `arguments` after the machine.
    fn watched(&self, function: &str, arguments: &TokenStream) -> Option<TokenStream> {
        let (private, function) = (&self.private, super::names::ident(function));
        self.model.machine.options.inspect.then(|| quote!(#private::watch::#function(machine, #arguments);))
    }

    fn source(&self) -> Ident {
        let (private, table) = (&self.private, self.table());
        self.constant("SOURCE", || {
            // With the span of a row, these macros tell where that row is.
            let spans = || self.model.rows.iter().map(|row| row.written.head.start);
            let lines = spans().map(|span| quote_spanned!(span=> ::core::line!()));
            let file = spans().next().map_or(quote!(::core::file!()), |span| quote_spanned!(span=> ::core::file!()));
            (quote!(&#private::Source), quote!(&#private::Source { table: #table, file: #file, lines: &[#(#lines),*] }))
        })
    }

    /// `call`, which fires `member`, and then its report.
    pub(super) fn reported(&self, member: &Member, event: Option<EventId>, call: TokenStream) -> TokenStream {
        let (private, row) = (&self.private, number(member.row));
        let trace = self.traced(|source| quote!(#private::trace::fired(#source, fired, from, machine.active);));
        let watch = self.watched("fired", &quote!(fired));
        if trace.is_none() && watch.is_none() {
            return call;
        }
        let event = event.map(|event| number(event.0)).map_or(quote!(#NONE), |event| quote!(#SOME(#event)));
        let from = trace.is_some().then(|| quote!(let from = machine.active;));
        quote!({
            #from
            #call;
            let fired = #private::Fired { row: #row, event: #event };
            #trace
            #watch
        })
    }

    /// Reads `event` and `reason`.
    pub(super) fn report_rejection(&self, is_raised: bool) -> Option<TokenStream> {
        let private = &self.private;
        let trace = self.traced(|source| quote!(#private::trace::rejected(#source, refusal, machine.active);));
        let watch = self.watched("rejected", &quote!(refusal));
        (trace.is_some() || watch.is_some()).then(|| {
            let index = self.event_index();
            quote! {
                let refusal = #private::Refusal { event: #index(&event), reason, is_raised: #is_raised };
                #trace
                #watch
            }
        })
    }

    pub(super) fn report_first_sight(&self) -> Option<TokenStream> {
        self.watched("used", &quote!())
    }

    pub(super) fn report_sample(&self) -> Option<TokenStream> {
        self.watched("ticked", &quote!())
    }

    pub(super) fn report_jump(&self) -> Option<TokenStream> {
        self.watched("jumped", &quote!())
    }

    /// `restart`, which replaces `*self`, such that the inspector still sees the same instance.
    pub(super) fn keeping_identity(&self, restart: &TokenStream) -> TokenStream {
        self.watched("restarted", &quote!(watch)).map_or_else(
            || restart.clone(),
            |report| {
                quote! {
                    let watch = ::core::mem::take(&mut machine.watch);
                    #restart
                    let machine = &mut self.__core;
                    #report
                }
            },
        )
    }

    pub(super) fn inspect_methods(&self) -> Option<TokenStream> {
        let (naming, open) = (self.watched("name", &quote!(name))?, self.open_core(Access::Mutable));
        Some(quote! {
            /// Names this instance in the inspector.
            pub fn inspect_as(&mut self, name: impl ::core::fmt::Display) { #open #naming }
        })
    }

    pub(super) fn watched_impl(&self) -> Part {
        if !self.model.machine.options.inspect {
            return Part::default();
        }
        let (private, signatures, inner) = (&self.private, &self.signatures, &self.signatures.inner);
        let (watch, source, shape) = (quote!(#private::watch), self.source(), self.shape());
        let (description, svg) = (self.names.fresh("DESCRIPTION"), self.docs.standalone_svg());
        let (sink, output) = (quote!(#watch::Sink), quote!(#RESULT<(), ::core::convert::Infallible>));
        let walk = self.walk(&Walker {
            verb: "show",
            scope: signatures.scopes.machine.clone(),
            sink: &sink,
            output: &output,
            data: &|values| quote!(&[#((&#watch::Shown(#values)).__shown()),*]),
        });
        let head = signatures.scopes.machine.impl_of(&quote!(#watch::Watched for #inner));
        let impls = quote! {
            #[allow(unused_imports)]
            use #watch::{IfDebug as _, IfNotDebug as _};

            static #description: #watch::Description =
                #watch::Description { source: #source, shape: #shape, svg: #svg };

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
        Part { items: TokenStream::new(), impls }
    }
}
