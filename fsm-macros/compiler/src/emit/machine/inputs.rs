//! Which parameters and data a function of a part takes, followed through each `use` on the way to a table.

use proc_macro2::Ident;
use quote::{format_ident, quote};

use super::places::Variable;
use super::scope::{self, Wanted};
use super::stages::{Kind, Stage};
use crate::emit::common::context::Context;
use crate::lean::Lean;
use crate::model::StateId;
use crate::ordered::Set;
use crate::rust::{GenericKind, tokens};
use crate::spelling;
use crate::syntax::{Hop, Included, Machine, Origin, Parameter};

/// The variables that a piece of code needs, as one part or table on its way calls them.
pub struct Needs {
    /// The data that the code names, or at first all that it does.
    named: Wanted,
    /// With those that the arguments name which it is given.
    pub all: Wanted,
}

/// What one function takes, in order, apart from its `self` and its trigger.
pub struct Inputs<'a> {
    /// With their places in the part's first line. Those that are `&mut` come last, so that the other arguments can
    /// still read what they borrow.
    pub parameters: Vec<(usize, &'a Parameter)>,
    pub data: Vec<DatumInput<'a>>,
}

pub struct DatumInput<'a> {
    pub variable: Variable<'a>,
    /// What the part calls it.
    name: String,
    pub is_owned: bool,
}

impl Needs {
    /// `hops` lead from the part in which code with these `wanted` variables is written.
    pub fn after(wanted: Wanted, hops: &[Hop]) -> Self {
        hops.iter().fold(Self { named: wanted.clone(), all: wanted }, |needs, hop| needs.through(&hop.included))
    }

    fn through(&self, included: &Included) -> Self {
        let data = |wanted: &Wanted| -> Wanted {
            wanted.names().filter(|it| included.data.contains(*it)).map(|it| included.written.datum_name(it)).gather()
        };
        let arguments =
            self.parameters(&included.part).into_iter().map(|(index, _)| &included.written.arguments[index]);
        Self { named: data(&self.named), all: data(&self.all).and(&Wanted::new(arguments, &[])) }
    }

    /// Every function takes the generic ones, so that rustc can infer their types.
    fn parameters<'a>(&self, part: &'a Machine) -> Vec<(usize, &'a Parameter)> {
        let needed =
            part.parameters.iter().enumerate().filter(|(_, it)| self.all.has(&it.name) || is_generic(part, it));
        let (exclusive, others): (Vec<_>, Vec<_>) = needed.partition(|(_, it)| it.ty.is_mutable_reference());
        [others, exclusive].concat()
    }
}

pub fn is_generic(part: &Machine, Parameter { ty, .. }: &Parameter) -> bool {
    let (words, generics) = (tokens::words(&quote!(#ty)), part.generics.parameters.iter());
    let mut generics = generics.filter(|generic| generic.kind != GenericKind::Lifetime);
    words.contains("impl") || generics.any(|generic| words.contains(&spelling::text(&generic.name)))
}

/// Whose function is meant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    /// That of the part that is being compiled.
    Defined,
    /// That of the part which the table uses.
    Called,
}

impl<'a> Inputs<'a> {
    /// For code that sees the data of `source`. `can_take` knows which of that it may own.
    pub fn new(
        cx: &Context<'a>,
        origin: Option<(&'a Origin, Side)>,
        wanted: Wanted,
        source: StateId,
        can_take: &dyn Fn(Variable) -> bool,
    ) -> Self {
        let (hops, side) = origin.map_or((&[][..], Side::Defined), |(origin, side)| (&origin.0[..], side));
        let called = hops.last().filter(|_| side == Side::Called).map(|hop| &*hop.included);
        let needs = Needs::after(wanted, &hops[..hops.len() - usize::from(called.is_some())]);
        let in_table = called.map(|included| needs.through(included));
        let data =
            scope::variables(cx, &in_table.as_ref().unwrap_or(&needs).all, source).into_iter().filter_map(|it| {
                let Variable::Datum(_, datum) = it else { return None };
                let mut name = spelling::text(&datum.name);
                if let Some(called) = called {
                    datum.origin.outermost().filter(|hop| hop.included.number == called.number)?;
                    name = needs.all.names().find(|own| called.written.datum_name(own) == name)?.clone();
                }
                Some(DatumInput {
                    variable: it,
                    is_owned: needs.named.names().any(|it| *it == name) && can_take(it),
                    name,
                })
            });
        Self { parameters: needs.parameters(called.map_or(&cx.model.machine, |it| &it.part)), data: data.gather() }
    }

    pub fn of(cx: &Context<'a>, stage: Stage<'a>, side: Side) -> Self {
        let can_take = |variable: Variable| stage.can_take(cx, variable);
        Self::new(cx, Some((&stage.row().origin, side)), stage.wanted(), stage.member.source, &can_take)
    }

    /// What every function of `part` takes.
    pub fn generic(part: &'a Machine) -> Self {
        Self { parameters: Needs::after(Wanted::new([], &[]), &[]).parameters(part), data: Vec::new() }
    }

    /// The other variables that code in `source` can see.
    pub fn complement(&self, cx: &Context<'a>, source: StateId) -> Self {
        let taken = self.parameters.iter().map(|(_, it)| &it.name).chain(self.data.iter().map(|it| it.variable.name()));
        let taken: Set<String> = taken.map(spelling::text).gather();
        let others = scope::visible(cx, source).into_iter().map(|it| spelling::text(it.name()));
        Self::new(cx, None, others.filter(|name| !taken.contains(name)).gather(), source, &|_| false)
    }
}

/// The name of the function for `stage`. A row has one for each way in which its sources have its data.
pub fn function_name<'a>(cx: &Context<'a>, stage: Stage<'a>, side: Side) -> Ident {
    let called = stage.row().origin.outermost().filter(|_| side == Side::Called);
    let kind = match stage.kind {
        Kind::Timer => "_time",
        Kind::Test => "_guard",
        Kind::Attempt => "_attempt",
        Kind::Deadline => "_deadline",
        Kind::Choice | Kind::Acts(_) => "",
    };
    let data = stage.chain().into_iter().concat_map(|stage| Inputs::of(cx, stage, side).data);
    let data: String = data.map(|it| format!("_{}_{}", if it.is_owned { "taking" } else { "with" }, it.name)).gather();
    format_ident!("__row_{}{kind}{data}", called.map_or(stage.row().index, |hop| hop.index) + 1)
}

pub fn default_name(index: usize) -> Ident {
    format_ident!("__default_{}", index + 1)
}

/// The function that hands on the argument for the parameter with this index, and the one that only takes it.
pub fn argument_names(index: usize) -> [Ident; 2] {
    ["argument", "parameter"].map(|kind| format_ident!("__{kind}_{}", index + 1))
}
