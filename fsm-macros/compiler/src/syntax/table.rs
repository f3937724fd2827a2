//! A table as it is written.

use std::rc::Rc;

use proc_macro2::{Ident, Span, TokenStream};

use super::attributes::Attributes;
use super::interface::{Event, Machine};
use super::origin::{Included, Origin};
use super::rules::Rule;
use super::time::{Deadline, Timer};
use super::uses::PartUse;
use crate::findings::Place;
use crate::lean::Lean;
use crate::ordered::Set;
use crate::rust::{Code, Link, Pattern, Type};
use crate::spelling;

#[derive(Default)]
pub struct Table {
    pub machine: Machine,
    pub states: Option<List<State>>,
    pub events: Option<List<Event>>,
    pub tags: Vec<Tag>,
    pub rows: Vec<Row>,
    pub rules: Vec<Rule>,
    /// Each becomes one of `included` when its part is put in place.
    pub uses: Vec<PartUse>,
    pub included: Vec<Rc<Included>>,
    /// The events that parts have added.
    pub part_events: Vec<Event>,
    /// The tokens of rows that could not be read. What they name gets no further findings.
    pub broken_rows: Vec<TokenStream>,
    /// A declaration could not be read, so names cannot be trusted to resolve.
    pub is_garbled: bool,
    /// It is a part that is only drawn, and so needs no stand-in for its host's states.
    pub is_for_picture: bool,
    /// Every word of the table, which generated names avoid.
    pub words: Set<String>,
}

pub struct List<T> {
    pub attributes: Attributes,
    pub keyword: Span,
    pub items: Vec<T>,
}

pub struct State {
    pub attributes: Attributes,
    pub name: Ident,
    pub final_keyword: Option<Span>,
    pub parallel_keyword: Option<Span>,
    pub data: Vec<Datum>,
    pub children: Vec<State>,
}

pub struct Datum {
    pub attributes: Attributes,
    pub name: Ident,
    pub ty: Type,
    pub default: Option<Code>,
    pub origin: Origin,
}

pub struct Tag {
    pub attributes: Attributes,
    pub name: Ident,
    pub members: Vec<Ident>,
}

pub struct Row {
    pub attributes: Attributes,
    pub trigger: Trigger<Ident>,
    pub guard: Option<Code>,
    pub attempt: Option<Code>,
    pub chains: Chains,
    pub target: Target<Ident, Ident>,
    pub effect: Effect<Ident>,
    pub written: Written,
    pub origin: Origin,
}

/// The links of a row's guard and of its attempt. Each list is empty unless that code has a `let`.
pub struct Chains {
    pub guard: Vec<Link>,
    pub attempt: Vec<Link>,
}

/// A row's text and places, for messages and docs.
pub struct Written {
    /// The names in its source, before tags are expanded.
    pub named: Source,
    /// The trigger, if that is `*`.
    pub any_event: Option<Span>,
    pub source: String,
    pub trigger: String,
    pub target: String,
    /// The source and the trigger.
    pub head: Place,
    pub trigger_place: Place,
    pub target_place: Place,
    pub tokens: TokenStream,
}

/// With both a `wildcard` and a name, it is the `*` of a part that is used in that state.
pub struct Source {
    pub wildcard: Option<Span>,
    pub names: Vec<Ident>,
    pub except: Vec<Ident>,
}

// The rest is shared with the model: `S` and `E` are how a state and an event are referred to.

pub enum Trigger<E> {
    /// For `*`, the list is empty until the model has all events.
    Events(Vec<EventPattern<E>>),
    Timer(Timer),
    Done,
    Hooks(Vec<Hook>),
    /// These three have the pattern in their brackets, if there is one.
    Tick(Option<Pattern>),
    Update(Option<Pattern>),
    Transition(Option<Pattern>),
}

pub struct EventPattern<E> {
    pub event: E,
    /// The brackets after the event's name.
    pub payload: Option<Pattern>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hook {
    Enter,
    Exit,
    Suspend,
    Resume,
    Update,
}

impl Hook {
    pub const ALL: [Self; 5] = [Self::Enter, Self::Exit, Self::Suspend, Self::Resume, Self::Update];

    pub fn name(self) -> &'static str {
        match self {
            Self::Enter => "enter",
            Self::Exit => "exit",
            Self::Suspend => "suspend",
            Self::Resume => "resume",
            Self::Update => "update",
        }
    }
}

#[expect(clippy::large_enum_variant, reason = "a row has just one")]
pub enum Target<S, E> {
    Plain(Jump<S>),
    Match { scrutinee: Code, arms: Vec<Arm<S, E>> },
}

pub enum Jump<S> {
    Stay,
    Go(Destination<S>),
    Push(Destination<S>),
    Pop,
    /// With its error.
    Reject(Option<Box<Code>>),
    Defer(Option<Box<Deadline>>),
}

/// `P(args) { B }`, `history P`, or just `B`.
pub struct Destination<S> {
    pub state: S,
    pub arguments: Vec<Code>,
    pub recall: Option<Recall>,
    pub inner: Vec<Destination<S>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Recall {
    Shallow,
    Deep,
}

impl Recall {
    pub fn name(self) -> &'static str {
        if self == Self::Deep { "deep history" } else { "history" }
    }
}

pub struct Arm<S, E> {
    pub pattern: Pattern,
    pub guard: Option<Code>,
    pub jump: Jump<S>,
    pub effect: Effect<E>,
    /// Its last token.
    pub end: Span,
}

/// `do action raise A raise B`.
pub struct Effect<E> {
    pub action: Option<Code>,
    pub raises: Vec<Raise<E>>,
}

pub struct Raise<E> {
    pub event: E,
    /// The brackets after the event's name.
    pub payload: Option<Code>,
}

impl Datum {
    /// As it is declared.
    pub fn text(&self) -> String {
        let default = self.default.as_ref().map(|default| format!(" = {}", default.text)).unwrap_or_default();
        format!("{}: {}{default}", spelling::text(&self.name), self.ty.text)
    }
}

impl<E> Effect<E> {
    pub fn code(&self) -> impl Iterator<Item = &Code> {
        self.action.iter().chain(self.raises.iter().filter_map(|raise| raise.payload.as_ref()))
    }

    pub fn is_empty(&self) -> bool {
        self.action.is_none() && self.raises.is_empty()
    }
}

impl<S> Destination<S> {
    /// This and every destination inside it, outermost first.
    pub fn all(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.inner.iter().concat_map(Self::all)).gather()
    }
}

impl<S> Jump<S> {
    /// Whether its row matches only if a stack allows it.
    pub fn uses_stack(&self) -> bool {
        match self {
            Self::Push(_) | Self::Pop => true,
            Self::Stay | Self::Go(_) | Self::Reject(_) | Self::Defer(_) => false,
        }
    }

    pub fn destination(&self) -> Option<&Destination<S>> {
        match self {
            Self::Go(destination) | Self::Push(destination) => Some(destination),
            Self::Stay | Self::Pop | Self::Reject(_) | Self::Defer(_) => None,
        }
    }

    pub fn destinations(&self) -> Vec<&Destination<S>> {
        self.destination().map(Destination::all).unwrap_or_default()
    }

    pub fn code(&self) -> impl Iterator<Item = &Code> {
        let own = match self {
            Self::Reject(error) => error.as_deref(),
            Self::Defer(deadline) => deadline.as_ref().and_then(|deadline| deadline.delay.code()),
            Self::Stay | Self::Go(_) | Self::Push(_) | Self::Pop => None,
        };
        self.destinations().into_iter().concat_map(|destination| &destination.arguments).chain(own)
    }
}

impl<S, E> Arm<S, E> {
    pub fn code(&self) -> impl Iterator<Item = &Code> {
        self.guard.iter().chain(self.jump.code()).chain(self.effect.code())
    }
}

impl<S, E> Target<S, E> {
    pub fn arms(&self) -> &[Arm<S, E>] {
        match self {
            Self::Plain(_) => &[],
            Self::Match { arms, .. } => arms,
        }
    }

    /// The one jump, or that of each arm.
    pub fn jumps(&self) -> Vec<&Jump<S>> {
        match self {
            Self::Plain(jump) => vec![jump],
            Self::Match { arms, .. } => arms.iter().map(|arm| &arm.jump).gather(),
        }
    }

    pub fn code(&self) -> Vec<&Code> {
        match self {
            Self::Plain(jump) => jump.code().gather(),
            Self::Match { scrutinee, arms } => {
                std::iter::once(scrutinee).chain(arms.iter().concat_map(Arm::code)).gather()
            }
        }
    }
}

impl Row {
    /// Over all arms.
    pub fn raises(&self) -> impl Iterator<Item = &Raise<Ident>> {
        self.target.arms().iter().map(|arm| &arm.effect).chain([&self.effect]).concat_map(|effect| &effect.raises)
    }

    pub fn event_names(&self) -> impl Iterator<Item = &Ident> {
        let triggers = if let Trigger::Events(events) = &self.trigger { &events[..] } else { &[] };
        triggers.iter().map(|pattern| &pattern.event).chain(self.raises().map(|raise| &raise.event))
    }
}

impl Table {
    pub fn top_level(&mut self) -> &mut [State] {
        self.states.as_mut().map_or(&mut [], |list| &mut list.items)
    }

    /// The declared ones, and those of parts.
    pub fn all_events(&self) -> impl Iterator<Item = &Event> {
        self.events.iter().concat_map(|list| &list.items).chain(&self.part_events)
    }

    pub fn all_events_mut(&mut self) -> impl Iterator<Item = &mut Event> {
        self.events.iter_mut().concat_map(|list| &mut list.items).chain(&mut self.part_events)
    }

    /// Those, and the ones that its rows name.
    pub fn event_names(&self) -> Set<String> {
        let named = self.rows.iter().concat_map(Row::event_names);
        self.all_events().map(|event| &event.name).chain(named).map(spelling::text).gather()
    }

    /// All that an event borrows shares one lifetime, and so may what a raised event borrows from a parameter.
    pub fn name_lifetimes(&mut self) {
        let (name, Machine { generics, parameters, .. }) = (self.event_lifetime(), &mut self.machine);
        let events = self.events.iter_mut().concat_map(|list| &mut list.items).chain(&mut self.part_events);
        let fields = events.concat_map(|event| &mut event.payload).concat_map(|payload| &mut payload.fields);
        let types = fields.map(|field| &mut field.ty).chain(parameters.iter_mut().map(|parameter| &mut parameter.ty));
        types.for_each(|ty| ty.name_lifetimes(&name, generics));
    }

    /// The name of the lifetime that the event enum gets if a payload borrows.
    pub fn event_lifetime(&self) -> Ident {
        Ident::new(&spelling::with_underscores("a", |name| self.words.contains(name)), Span::call_site())
    }
}
