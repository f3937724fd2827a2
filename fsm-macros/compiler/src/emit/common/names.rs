//! The names of generated items.

use proc_macro2::{Delimiter, Ident, Punct, Spacing, Span, TokenStream, TokenTree};
use quote::{ToTokens, TokenStreamExt, quote};

use crate::model::{Row, Trigger};
use crate::ordered::Set;
use crate::rust::tokens;
use crate::spelling::{self, with_underscores};
use crate::syntax::Table;

pub struct Names {
    /// The path of `fsm-core`, under whatever name the user has for it.
    pub core: TokenTree,
    /// `fsm_core::__private`.
    pub private: TokenStream,
    pub visibility: TokenStream,
    pub is_part: bool,
    pub machine: Ident,
    /// `machine` with the user's span, for its definition.
    pub declared: Ident,
    pub state: Ident,
    pub group: Ident,
    pub event: Ident,
    pub typed: Ident,
    /// With the option `status`: its enum, and the one with references.
    pub status: Option<[Ident; 2]>,
    pub module: Ident,
    /// The machine's private contents.
    pub inner: Ident,
    pub error_type: Ident,
    /// The type of `self` in rows.
    pub view: Ident,
    /// The type parameter for what a wrapper holds.
    pub holder: Ident,
    pub lifetime: syn::Lifetime,
    /// Every word of the table. Private items avoid these, so they hide nothing from its code.
    pub words: Set<String>,
}

impl Names {
    pub fn new(core: &TokenTree, table: &Table) -> Self {
        let (machine, words) = (&table.machine, table.words.clone());
        let declared = machine.name.clone().unwrap_or_else(|| ident("Machine"));
        let name = spelling::text(&declared);
        let module = machine.options.module.clone().unwrap_or_else(|| snake(&name, |module| module == name));
        let fresh = |name: &str| unused(name, &words);
        Self {
            core: core.clone(),
            private: quote!(#core::__private),
            visibility: machine.visibility.clone(),
            is_part: machine.is_part,
            machine: respanned(&declared),
            state: ident(&machine.type_name("State")),
            group: ident(&machine.type_name("Group")),
            event: ident(&machine.type_name("Event")),
            typed: ident(&machine.type_name("Typed")),
            status: machine.options.status.then(|| ["Status", "StatusRef"].map(|it| ident(&machine.type_name(it)))),
            module: respanned(&module),
            inner: ident(&format!("__{name}Core")),
            error_type: ident(&format!("__{name}Error")),
            view: fresh(&format!("{name}View")),
            holder: fresh("M"),
            lifetime: syn::Lifetime { apostrophe: Span::call_site(), ident: table.event_lifetime() },
            declared,
            words,
        }
    }

    /// An item of the anonymous block. The user's code is in that block too, and a macro that it calls can name
    /// items of the user's that the table does not mention. So a word of the table is not all that must be avoided.
    pub fn private_item(&self, name: &str) -> Ident {
        self.fresh(&format!("__{name}"))
    }

    /// What a backtrace or a profile calls the function for one `part` of a row, as in `hero_row_3_idle_on_jump_guard`.
    pub fn of_row(&self, row: &Row, part: &str) -> String {
        let source = row.written.named.names.first().map_or("any".to_owned(), spelling::text);
        let trigger = match &row.trigger {
            Trigger::Events(_) if row.written.any_event.is_some() => "any".to_owned(),
            Trigger::Transition(_) => "transition".to_owned(),
            Trigger::Events(events) => spelling::text(&events[0].event.ident),
            Trigger::Timer(timer) => (if timer.repeats { "every" } else { "after" }).to_owned(),
            Trigger::Tick(_) => "tick".to_owned(),
            Trigger::Done => "done".to_owned(),
            Trigger::Hooks(hooks) => hooks[0].name().to_owned(),
            Trigger::Update(_) => "update".to_owned(),
        };
        let [machine, source, trigger] =
            [spelling::text(&self.machine), source, trigger].map(|it| spelling::snake_case(&it));
        format!("{machine}_row_{}_{source}_on_{trigger}{part}", row.index + 1)
    }

    pub fn fresh(&self, name: &str) -> Ident {
        unused(name, &self.words)
    }

    /// The machine's visibility, for an item that is `depth` modules further in.
    pub fn visibility_within(&self, depth: usize) -> TokenStream {
        let (written, up) = (tokens::unwrapped(tokens::list(self.visibility.clone())), vec![quote!(super); depth]);
        let Some(scope) = tokens::group(written.get(1), Delimiter::Parenthesis) else {
            return if written.is_empty() { quote!(pub(in #(#up)::*)) } else { quote!(pub) };
        };
        let scope = tokens::list(scope.stream());
        let path = &scope[usize::from(tokens::is_word(scope.first(), "in"))..];
        match path {
            [first, rest @ ..] if tokens::is_word(Some(first), "self") => quote!(pub(in #(#up)::* #(#rest)*)),
            [first, ..] if tokens::is_word(Some(first), "super") => quote!(pub(in #(#up::)* #(#path)*)),
            _ => quote!(pub(in #(#path)*)),
        }
    }

    /// A private type that the machine's definition must be able to name.
    pub fn hidden(&self, suffix: &str) -> Ident {
        ident(&format!("__{}{suffix}", spelling::text(&self.machine)))
    }
}

fn unused(name: &str, words: &Set<String>) -> Ident {
    ident(&with_underscores(name, |name| words.contains(name)))
}

pub fn ident(name: &str) -> Ident {
    Ident::new(name, Span::call_site())
}

pub fn respanned(name: &Ident) -> Ident {
    let mut name = name.clone();
    name.set_span(Span::call_site());
    name
}

/// `name` in snake case: raw if that is a keyword, and with a trailing `_` if it is taken.
pub fn snake(name: &str, is_taken: impl Fn(&str) -> bool) -> Ident {
    let cannot_be_raw = |word: &str| ["self", "super", "crate", "_"].contains(&word);
    let word = with_underscores(&spelling::snake_case(name), |word| cannot_be_raw(word) || is_taken(word));
    if spelling::is_keyword(&word) { Ident::new_raw(&word, Span::call_site()) } else { ident(&word) }
}

/// An item of `core`, by a path that nothing of the user's can shadow.
pub struct CorePath(&'static [&'static str]);

impl ToTokens for CorePath {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        // A stream of its own would cost two calls into rustc.
        for segment in ["core"].iter().chain(self.0) {
            tokens.append(Punct::new(':', Spacing::Joint));
            tokens.append(Punct::new(':', Spacing::Alone));
            tokens.append(ident(segment));
        }
    }
}

pub const BOOL: CorePath = CorePath(&["primitive", "bool"]);
pub const STR: CorePath = CorePath(&["primitive", "str"]);
pub const U16: CorePath = CorePath(&["primitive", "u16"]);
pub const U32: CorePath = CorePath(&["primitive", "u32"]);
pub const USIZE: CorePath = CorePath(&["primitive", "usize"]);
pub const OPTION: CorePath = CorePath(&["option", "Option"]);
pub const SOME: CorePath = CorePath(&["option", "Option", "Some"]);
pub const NONE: CorePath = CorePath(&["option", "Option", "None"]);
pub const RESULT: CorePath = CorePath(&["result", "Result"]);
pub const OK: CorePath = CorePath(&["result", "Result", "Ok"]);
pub const ERR: CorePath = CorePath(&["result", "Result", "Err"]);
pub const DURATION: CorePath = CorePath(&["time", "Duration"]);
pub const ITERATOR: CorePath = CorePath(&["iter", "Iterator"]);
pub const CLONE: CorePath = CorePath(&["clone", "Clone"]);
pub const FROM: CorePath = CorePath(&["convert", "From"]);
pub const U8: CorePath = CorePath(&["primitive", "u8"]);
pub const U64: CorePath = CorePath(&["primitive", "u64"]);

/// A parameter of the machine as generated code hands it on: under its own name, but where no binding of the
/// user's can hide it.
pub fn passed_on(name: &Ident) -> Ident {
    let mut name = name.clone();
    name.set_span(Span::mixed_site());
    name
}
