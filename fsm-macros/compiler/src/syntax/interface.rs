//! What a table's callers see of it: its first line and its events.

use proc_macro2::{Ident, Span, TokenStream};

use super::attributes::{Attributes, Options};
use crate::lean::Lean;
use crate::rust::{Code, Generics, Label, Type};
use crate::spelling;

/// The `machine` or `part` line.
#[derive(Default)]
pub struct Machine {
    pub is_part: bool,
    pub attributes: Attributes,
    pub options: Options,
    pub visibility: TokenStream,
    pub keyword: Option<Span>,
    pub is_async: bool,
    pub name: Option<Ident>,
    pub generics: Generics,
    pub parameters: Vec<Parameter>,
    /// The type on the `error` line.
    pub error: Option<Type>,
    /// Whether that line has `no_inspect`.
    pub withholds_errors: bool,
}

pub struct Parameter {
    pub name: Ident,
    pub ty: Type,
}

pub struct Event {
    pub attributes: Attributes,
    pub name: Ident,
    pub payload: Option<Payload>,
    pub discriminant: Option<Code>,
    /// The text of the `use` that has brought it.
    pub from_use: Option<String>,
}

pub struct Payload {
    pub is_named: bool,
    pub fields: Vec<Field>,
}

pub struct Field {
    pub attributes: Attributes,
    pub name: Option<Ident>,
    pub ty: Type,
}

impl Payload {
    pub fn field(&self, label: &Label) -> Option<&Field> {
        match label {
            Label::Index(index) => self.fields.get(*index),
            Label::FromEnd(count) => self.fields.get(self.fields.len().checked_sub(*count)?),
            Label::Name(name) => {
                self.fields.iter().find(|field| field.name.as_ref().is_some_and(|it| spelling::text(it) == *name))
            }
        }
    }

    pub fn labels(&self) -> Vec<Option<&Ident>> {
        self.fields.iter().map(|field| field.name.as_ref()).gather()
    }
}

impl Event {
    pub fn plain(name: Ident) -> Self {
        Self { attributes: Attributes::default(), name, payload: None, discriminant: None, from_use: None }
    }

    /// As an `events` line has it.
    pub fn text(&self) -> String {
        let Some(payload) = &self.payload else { return self.name.to_string() };
        let label = |field: &Field| field.name.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
        let fields = payload.fields.iter().map(|it| label(it) + &it.ty.text).gather::<Vec<_>>().join(", ");
        if payload.is_named { format!("{} {{ {fields} }}", self.name) } else { format!("{}({fields})", self.name) }
    }
}

impl Machine {
    /// That of its type.
    pub fn own_name(&self) -> String {
        self.name.as_ref().map_or("Machine".to_owned(), spelling::text)
    }

    /// `HeroState` for the machine `Hero`, and `State` for one without a name.
    pub fn type_name(&self, suffix: &str) -> String {
        self.name.as_ref().map(spelling::text).unwrap_or_default() + suffix
    }
}
