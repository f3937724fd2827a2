//! What a pattern accepts, as far as its tokens tell.

use crate::lean::Lean;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Shape {
    /// `_`, or what is sure to bind.
    Any,
    /// A name on its own, which binds unless a constant or a variant has it.
    Name(String),
    /// Whole numbers, characters or `bool`s. An open end is the least or the greatest `i128`.
    Range(i128, i128),
    /// A variant, a struct, a constant or a literal, or a tuple if `name` is empty.
    Constructor {
        name: String,
        fields: Vec<(Label, Shape)>,
    },
    Or(Vec<Shape>),
    /// Anything else, such as a slice or a macro.
    #[default]
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Label {
    Index(usize),
    /// A position after a `..`.
    FromEnd(usize),
    Name(String),
}

impl Shape {
    /// How many constructors lie inside each other.
    pub fn depth(&self) -> usize {
        match self {
            Self::Constructor { fields, .. } => fields.iter().map(|(_, field)| 1 + field.depth()).max().unwrap_or(0),
            Self::Or(alternatives) => alternatives.iter().map(Self::depth).max().unwrap_or(0),
            Self::Unknown => 1,
            Self::Any | Self::Name(_) | Self::Range(..) => 0,
        }
    }

    /// The same, with each lone name that `binds` as `Any`, and the others as constants.
    pub fn settled(&self, binds: &dyn Fn(&str) -> bool) -> Self {
        match self {
            Self::Name(name) if binds(name) => Self::Any,
            Self::Name(name) => Self::Constructor { name: name.clone(), fields: Vec::new() },
            Self::Constructor { name, fields } => Self::Constructor {
                name: name.clone(),
                fields: fields.iter().map(|(label, field)| (label.clone(), field.settled(binds))).gather(),
            },
            Self::Or(alternatives) => Self::Or(alternatives.iter().map(|it| it.settled(binds)).gather()),
            Self::Any | Self::Range(..) | Self::Unknown => self.clone(),
        }
    }
}
