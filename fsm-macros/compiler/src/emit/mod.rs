//! The plan as Rust. This stage decides nothing about what a table means.
//!
//! Public types go where the macro was called. All else goes into one anonymous block, as free
//! functions over the machine's private core, so that it adds no names to the user's module.

mod choices;
mod copies;
mod data;
mod dispatch;
mod docs;
mod done;
mod enums;
mod generics;
mod jumps;
mod loading;
mod lone_names;
mod lookup;
mod machine;
mod names;
mod next;
mod observe;
mod passes;
mod returns;
mod rows;
mod saves;
mod scope;
mod search;
mod signatures;
mod stacks;
mod stand_ins;
mod start;
mod storage;
mod suspects;
mod table;
mod tick;
mod transition;
mod typed;
mod typed_calls;
mod user_code;
mod walk;

use std::cell::RefCell;
use std::ops::Range;

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

pub use names::Names;
pub use search::cloned_events;
use signatures::{Function, Role, Signatures};
pub use stand_ins::{error_type, stand_ins};

use crate::model::{Model, ROOT, StateId, Tree};
use crate::ordered::Map;
use crate::plan::Plan;
use crate::plan::cells::Cells;
use crate::plan::outcomes::Outcomes;
use crate::plan::raises::Raises;

/// Who the expansion is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reader {
    Compiler,
    Rustdoc,
}

/// One generated thing: its public items, and what goes into the anonymous block.
#[derive(Default)]
struct Part {
    items: TokenStream,
    impls: TokenStream,
}

struct Emitter<'a> {
    plan: &'a Plan<'a>,
    model: &'a Model,
    tree: &'a Tree,
    names: &'a Names,
    /// `fsm_core::__private`.
    private: TokenStream,
    signatures: Signatures,
    docs: docs::Docs<'a>,
    cells: Option<Cells<'a>>,
    lookup: Option<lookup::Lookup>,
    /// Whether a lookup would do but for lone names, so that the rest of a pattern is not compiled.
    tests_only_names: bool,
    /// Whether a panic can leave the machine's parts at odds with each other.
    can_be_poisoned: bool,
    /// Whether the core has `owed`.
    can_owe_done: bool,
    suspects: suspects::Suspects,
    routines: RefCell<Routines>,
    variants: user_code::Variants,
    row_functions: RefCell<rows::RowFunctions>,
}

/// Private functions, each generated when it is first called for.
#[derive(Default)]
struct Routines {
    /// `None` for one that would do nothing.
    names: Map<String, Option<Ident>>,
    definitions: TokenStream,
    constants: TokenStream,
}

/// `plan` is the one that runs. The docs and `outcomes` are those of `documented`, which may have fewer members.
/// `outcomes` is `None` for a table with errors, whose wrappers then accept any call.
pub fn machine<'a>(
    plan: &'a Plan<'a>,
    raises: &Raises,
    documented: &'a Plan<'a>,
    outcomes: Option<&Outcomes>,
    names: &'a Names,
    reader: Reader,
) -> TokenStream {
    let (model, core, queue) = (plan.model, &names.core, raises.queue as usize);
    let cells = outcomes.and_then(|_| plan.cells());
    let suited = cells.as_ref().filter(|_| lookup::Lookup::suits(plan, queue > 0));
    let has_lone_names = model.rows.iter().any(|row| row.lone_names().next().is_some());
    let emitter = Emitter {
        plan,
        model,
        tree: plan.tree,
        names,
        private: quote!(#core::__private),
        signatures: Signatures::new(model, names, queue),
        docs: docs::Docs::new(documented, names, outcomes.map(|_| reader)),
        lookup: suited.filter(|_| !has_lone_names).and_then(|cells| lookup::Lookup::choose(plan, cells)),
        tests_only_names: suited.is_some() && has_lone_names,
        cells,
        can_be_poisoned: storage::can_be_poisoned(plan),
        can_owe_done: plan.can_owe_done(),
        suspects: suspects::Suspects::new(model),
        routines: RefCell::default(),
        variants: user_code::Variants::default(),
        row_functions: RefCell::default(),
    };
    let parts = [
        emitter.enums(),
        emitter.machine(outcomes.is_none()),
        emitter.storage(),
        emitter.typed(outcomes),
        emitter.saves(),
        emitter.watched_impl(),
    ];
    let (view, copier) = (emitter.view(), emitter.parameter_copier());
    let (items, impls): (TokenStream, TokenStream) = parts.into_iter().map(|part| (part.items, part.impls)).unzip();
    let Routines { definitions, constants, .. } = emitter.routines.into_inner();
    let lint_levels = model.machine.attributes.lint_levels();
    // rust-analyzer expands the table with and without a marker at the cursor, and expects that at the same
    // offset in both. So the user's code comes before the docs and `TABLE`, which quote it.
    quote! {
        #lint_levels #[allow(clippy::too_many_arguments, clippy::multiple_bound_locations)] const _: () = {
            #view #definitions #copier #constants
            #impls
        };
        #items
    }
}

impl Emitter<'_> {
    /// The function called `name`, defined by `define` the first time. `define` gets the
    /// identifier to use, and returns `None` if the function would do nothing.
    fn optional_routine(&self, name: &str, define: impl FnOnce(&Ident) -> Option<TokenStream>) -> Option<Ident> {
        if let Some(known) = self.routines.borrow().names.get(name) {
            return known.clone();
        }
        let ident = self.names.fresh(name);
        let definition = define(&ident);
        let known = definition.is_some().then_some(ident);
        let mut routines = self.routines.borrow_mut();
        routines.definitions.extend(definition);
        routines.names.insert(name.to_owned(), known.clone());
        known
    }

    fn routine(&self, name: &str, define: impl FnOnce(&Ident) -> TokenStream) -> Ident {
        self.item(name, |ident| {
            let definition = define(ident);
            quote!(#[inline] #definition)
        })
    }

    fn item(&self, name: &str, define: impl FnOnce(&Ident) -> TokenStream) -> Ident {
        self.optional_routine(name, |ident| Some(define(ident))).unwrap_or_else(|| self.names.fresh(name))
    }

    /// `define` gives the type and the value.
    fn constant(&self, name: &str, define: impl FnOnce() -> (TokenStream, TokenStream)) -> Ident {
        self.item(name, |ident| {
            let (ty, value) = define();
            self.routines.borrow_mut().constants.extend(quote!(const #ident: #ty = #value;));
            TokenStream::new()
        })
    }

    /// A call of the routine `name` on `machine`, with `arguments` for its own parameters.
    fn call(&self, role: Role, name: &str, arguments: &TokenStream, define: impl FnOnce() -> Function) -> TokenStream {
        let routine = self.routine(name, |ident| self.signatures.define(role, ident, None, define()));
        self.signatures.call(role, &quote!(#routine), None, arguments)
    }

    /// The name of a routine for one state, such as `enter_state_idle`.
    fn routine_for(&self, verb: &str, state: StateId) -> String {
        if state == ROOT {
            verb.to_owned()
        } else {
            format!("{verb}_{}", crate::spelling::snake_case(&self.tree[state].name))
        }
    }

    /// A state's name as a variant or a type. Only its declaration carries the user's span.
    fn variant(&self, state: StateId) -> Ident {
        names::respanned(&self.tree[state].ident)
    }

    fn leaf(&self, leaf: StateId) -> TokenStream {
        let (state, variant) = (&self.names.state, self.variant(leaf));
        quote!(#state::#variant)
    }

    /// A pattern for the leaves under `state`.
    fn leaves(&self, state: StateId) -> TokenStream {
        let leaves = self.tree.leaves_of(state).iter().map(|&leaf| self.leaf(leaf));
        quote!(#(#leaves)|*)
    }

    /// `first, last`: the ends of the range of leaves under `state`.
    fn leaf_bounds(&self, state: StateId) -> TokenStream {
        let leaves = self.tree.leaves_of(state);
        let (first, last) = (self.leaf(leaves[0]), self.leaf(leaves[leaves.len() - 1]));
        quote!(#first, #last)
    }

    fn lane(&self, state: StateId) -> Literal {
        number(self.plan.slots.lanes.of(state).start)
    }

    /// The first active leaf under `state`, which is active.
    fn active_leaf(&self, state: StateId) -> TokenStream {
        match self.plan.slots.lanes.of(state).start {
            0 => quote!(machine.active.first),
            _ => {
                let lane = self.lane(state);
                quote!(machine.active.leaf(#lane))
            }
        }
    }

    /// Whether `state` is among the leaves that `active` holds.
    fn is_among(&self, active: &TokenStream, state: StateId) -> TokenStream {
        let lane = self.lane(state);
        if let [only] = self.tree.leaves_of(state) {
            let leaf = self.leaf(*only);
            quote!(#active.is(#lane, #leaf))
        } else {
            let bounds = self.leaf_bounds(state);
            quote!(#active.is_between(#lane, #bounds))
        }
    }

    fn is_active(&self, state: StateId) -> TokenStream {
        self.is_among(&quote!(machine.active), state)
    }

    /// For the root, this is whether the machine has finished.
    fn is_done(&self, state: StateId) -> TokenStream {
        let children = self.tree[state].children.iter().copied();
        if self.tree[state].is_parallel {
            let regions = children
                .map(|region| if self.tree[region].is_final { self.is_active(region) } else { self.is_done(region) });
            return quote!(#(#regions)&&*);
        }
        let finals: Vec<TokenStream> =
            children.filter(|&child| self.tree[child].is_final).map(|child| self.is_active(child)).collect();
        match &finals[..] {
            [] => quote!(false),
            [only] => only.clone(),
            _ => quote!((#(#finals)||*)),
        }
    }

    fn can_finish(&self) -> bool {
        self.plan.can_be_done(ROOT, &|_| true)
    }
}

fn number(value: usize) -> Literal {
    Literal::usize_unsuffixed(value)
}

fn range(range: Range<usize>) -> TokenStream {
    let (start, end) = (number(range.start), number(range.end));
    quote!(#start..#end)
}
