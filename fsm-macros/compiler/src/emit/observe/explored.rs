//! What the explorer drives a machine through, and tells its situations apart by.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::coverage;
use crate::emit::common::context::Context;
use crate::emit::common::generics::Scope;
use crate::emit::common::names::{DURATION, OK, RESULT};
use crate::emit::common::pieces::{Output, number};
use crate::emit::common::routines::Routines;
use crate::emit::common::walk::{self, StackOrder, Walker};
use crate::emit::common::{kept_events, table};
use crate::lean::Lean;
use crate::model::EventId;
use crate::ordered::Set;
use crate::rust::holding::{Holding, referent};
use crate::spelling;

pub fn explored_impls(cx: &Context, routines: &mut Routines) -> Output {
    if !cx.model.machine.options.explore {
        return Output::default();
    }
    let hooks = &hooks(cx);
    let (description, explorable, driving) = (description(cx, routines), explorable(cx, routines), driving(cx));
    let impls = quote! {
        #[allow(unused_imports)]
        use #hooks::{ByBits as _, ByDebug as _, ByHash as _, ByNothing as _, InNoWords as _, InWords as _};
        #description
        #explorable
        #driving
    };
    Output { items: TokenStream::new(), impls }
}

fn hooks(cx: &Context) -> TokenStream {
    let private = &cx.names.private;
    quote!(#private::explore)
}

fn description(cx: &Context, routines: &mut Routines) -> TokenStream {
    let (hooks, name, machine) = (hooks(cx), cx.names.private_item(coverage::DESCRIPTION), &cx.model.machine);
    let places =
        cx.tree.ids().map(|state| quote_spanned!(cx.tree[state].ident.span()=> (::core::file!(), ::core::line!())));
    let read_clocks = cx.plan.slots.read_clocks.iter().map(|state| number(state.0));
    let live: Set<usize> = cx.plan.live_members().map(|member| member.row.index).gather();
    let dead_rows = (0..cx.model.rows.len()).filter(|row| !live.contains(row)).map(number);
    let parameters = machine.parameters.iter().map(|parameter| {
        let (name, sign) = (
            parameter.name.to_string(),
            match Holding::of(&parameter.ty) {
                Holding::Itself => "",
                Holding::Lent => "&",
                Holding::LentMutably => "&mut ",
                Holding::Boxed => "&mut *",
            },
        );
        quote!((#name, #sign))
    });
    let (table, is_async, has_error) = (table::placed_table(cx, routines), machine.is_async, machine.error.is_some());
    let keeps_time = cx.plan.slots.keeps_time;
    quote! {
        static #name: #hooks::Description = #hooks::Description {
            table: #table,
            places: &[#(#places),*],
            read_clocks: &[#(#read_clocks),*],
            dead_rows: &[#(#dead_rows),*],
            parameters: &[#(#parameters),*],
            is_async: #is_async,
            has_error: #has_error,
            keeps_time: #keeps_time,
        };
    }
}

fn value(cx: &Context, reference: &TokenStream) -> TokenStream {
    let hooks = hooks(cx);
    quote!((&&&&#hooks::Seen(#reference)).__value())
}

/// A pattern for a reference to `event`, whose variant is `variant`, and the names that it binds.
fn fields(cx: &Context, event: EventId, variant: &TokenStream) -> (TokenStream, Vec<Ident>) {
    let labels = cx.events.labels(event);
    let parts: Vec<Ident> = (0..labels.len()).map(|index| format_ident!("part_{index}")).gather();
    (quote!(#variant { #(#labels: #parts),* }), parts)
}

fn explorable(cx: &Context, routines: &mut Routines) -> TokenStream {
    let (hooks, core, signatures) = (hooks(cx), &cx.names.core, cx.signatures);
    let (sink, output) = (quote!(#hooks::Key), quote!(#RESULT<(), ::core::convert::Infallible>));
    let data = |data: &[walk::Held]| {
        let values = data.iter().map(|(_, reference)| value(cx, reference));
        quote!(&[#(#values),*])
    };
    let scope = signatures.scopes.machine.clone();
    let walker =
        Walker { verb: "key", scope, sink: &sink, output: &output, stacks: StackOrder::OldestFirst, data: &data };
    let (walk, description) = (walk::walk(cx, routines, &walker), cx.names.private_item(coverage::DESCRIPTION));
    let plain = [
        (!cx.plan.slots.remembering.is_empty()).then(|| quote!(last_child)),
        cx.model.machine.options.history.map(|_| quote!(recent)),
        cx.form.can_owe_done.then(|| quote!(owed)),
    ];
    let (plain, kept, leaves) = (plain.into_iter().flatten(), kept_key(cx), coverage::report_leaves(cx));
    let (inner, head) = (&signatures.inner, signatures.machine_impl(&quote!(#core::explore::Explorable for)));
    let core_head = signatures.scopes.machine.impl_of(inner);
    quote! {
        #core_head {
            fn write_key(&self, sink: &mut #sink) -> #output { #(sink.plain(&self.#plain);)* #kept #walk }
        }

        #[doc(hidden)]
        #head {
            fn __description() -> &'static #hooks::Description { &#description }
            fn __report_leaves(&self) { let machine = &self.__core; #leaves }
            fn __write_key(&self, key: &mut #sink) {
                let #OK(()) = self.__core.write_key(key);
                // No state has this number, so the context's bytes cannot be taken for more states.
                key.plain(0_u8);
            }
        }
    }
}

fn kept_key(cx: &Context) -> Option<TokenStream> {
    cx.plan.kept.first()?;
    let arms = cx.plan.kept.iter().map(|&event| {
        let (pattern, parts) = fields(cx, event, &kept_events::variant(cx, event));
        let values = parts.iter().map(|part| value(cx, &quote!(#part)));
        quote!(#pattern => sink.values(&[#(#values),*]),)
    });
    let otherwise = kept_events::phantom_arm(cx);
    Some(quote! {
        self.kept.hash_without_payloads(sink);
        for event in self.kept.events() { match event { #(#arms)* #otherwise } }
    })
}

/// The generics of the impls, the type of the context, and the arguments that it gives.
fn context(cx: &Context) -> (Scope, TokenStream, Vec<TokenStream>) {
    let (hooks, parameters) = (hooks(cx), &cx.model.machine.parameters);
    let (mut scope, mut count) = (cx.signatures.scopes.all.clone(), 0_usize);
    let both = parameters.iter().enumerate().map(|(index, parameter)| {
        let named = parameter.ty.with_named_impls(&mut |bounds| {
            count += 1;
            let name = cx.names.fresh(&format!("Given{count}"));
            scope = scope.with(&name, quote!(#name: #bounds));
            name
        });
        let (referent, index) = (referent(&named), number(index));
        let place = if parameters.len() == 1 { quote!(*context) } else { quote!(context.#index) };
        match Holding::of(&parameter.ty) {
            Holding::Itself => (named, place),
            Holding::Lent => (referent, quote!(&#place)),
            Holding::LentMutably => (referent, quote!(&mut #place)),
            Holding::Boxed => (quote!(#hooks::Box<#referent>), quote!(&mut *#place)),
        }
    });
    let (types, arguments): (Vec<TokenStream>, _) = both.unzip();
    (scope, if let [only] = &types[..] { only.clone() } else { quote!((#(#types),*)) }, arguments)
}

fn driving(cx: &Context) -> TokenStream {
    let (hooks, core, (scope, context, arguments)) = (hooks(cx), &cx.names.core, context(cx));
    let (machine, event, outcome) =
        (&cx.signatures.machine, &cx.signatures.any_event, quote!(#RESULT<(), #hooks::String>));
    let [handle, tick] =
        [quote!(handle(self, event, #(#arguments),*)), quote!(tick(self, dt, #(#arguments),*))].map(|call| {
            let call =
                if cx.model.machine.is_async { quote!(#hooks::block_on(Self::#call)) } else { quote!(Self::#call) };
            match cx.model.machine.error {
                Some(_) => quote!(#call.map(|_| ()).map_err(|error| (&&#hooks::Seen(&error)).__text())),
                None => quote!(let _ = #call; #OK(())),
            }
        });
    let texts = cx.model.event_ids().map(|id| {
        let (declared, (pattern, parts)) = (&cx.model.event(id).declared, fields(cx, id, &cx.events.variant(id)));
        let labels = declared.payload.iter().concat_map(|payload| &payload.fields);
        let labels = labels.map(|field| field.name.as_ref().map(Ident::to_string).unwrap_or_default());
        let variant = format!("{}::{}", spelling::text(&cx.names.event), declared.name);
        quote!(#pattern => #hooks::event_as_rust(#variant, &[#((#labels, (&&#hooks::Seen(#parts)).__rust())),*]),)
    });
    let texts = if cx.model.events.is_empty() { quote!(match *event {}) } else { quote!(match event { #(#texts)* }) };
    let handling = scope.impl_of(&quote!(#core::explore::TakesEvents<#event, #context> for #machine));
    let ticking = cx.plan.slots.keeps_time.then(|| {
        let head = scope.impl_of(&quote!(#core::explore::TakesTicks<#context> for #machine));
        quote! {
            #[doc(hidden)]
            #head { fn __tick(&mut self, dt: #DURATION, context: &mut #context) -> #outcome { #tick } }
        }
    });
    quote! {
        #[doc(hidden)]
        #handling {
            fn __handle(&mut self, event: #event, context: &mut #context) -> #outcome { #handle }
            fn __as_rust(event: &#event) -> #hooks::String { #texts }
        }
        #ticking
    }
}
