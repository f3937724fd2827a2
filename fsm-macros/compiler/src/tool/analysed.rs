//! What can be made of a table without mistakes.

use std::rc::Rc;

use proc_macro2::Span;

use crate::analyse::Plan;
use crate::diagram::{self, Host};
use crate::emit::packed;
use crate::lean::Lean;
use crate::limits::Budget;
use crate::lower::{Reading, lower};
use crate::model::{Model, PLAIN, Target};
use crate::prove::playbook::{Playbook, playbook};
use crate::syntax::{Event, Included, Machine, Origin};

pub struct Analysed {
    pub(super) model: Model,
    /// A part may have none, and its table then has a stand-in for those of its host.
    pub has_states: bool,
}

/// Where a row or a rule is written.
pub enum Written {
    Here(Span),
    /// The part's place among `uses`, and the place among the rows or the rules of that part.
    InPart {
        used: usize,
        index: usize,
    },
}

fn written(origin: &Origin, span: Span) -> Written {
    origin
        .outermost()
        .map_or(Written::Here(span), |hop| Written::InPart { used: hop.included.number, index: hop.index })
}

impl Analysed {
    /// What `fsm_core::__private::table` takes.
    pub fn packed(&self) -> (String, Vec<u8>) {
        packed(&self.model)
    }

    /// The constant `SVG`.
    pub fn svg(&self) -> String {
        diagram::standalone(&self.model, Host::File)
    }

    /// The picture in the colours of a page, or a sentence that says why there is none.
    pub fn svg_for_page(&self) -> Result<String, String> {
        diagram::draw(&self.model, Host::Inspector)
    }

    /// `None` for a part.
    pub fn playbook(&self) -> Option<Playbook> {
        let (model, budget) = (Some(&self.model).filter(|it| !it.machine.is_part)?, &mut Budget::default());
        let lowered = lower(model, budget).ok()?;
        Some(playbook(&Plan::new(model, &lowered, Reading::NamesBind, budget).ok()?))
    }

    pub fn first_line(&self) -> &Machine {
        &self.model.machine
    }

    pub fn uses(&self) -> &[Rc<Included>] {
        &self.model.included
    }

    pub fn events(&self) -> Vec<&Event> {
        self.model.events.iter().map(|event| &event.declared).gather()
    }

    /// By state: the type and the default of each datum.
    pub fn data(&self) -> Vec<Vec<(&str, Option<&str>)>> {
        let tree = &self.model.tree;
        let data = |state| tree[state].data.iter().map(|it| (&*it.ty.text, it.default.as_ref().map(|it| &*it.text)));
        tree.ids().map(|state| data(state).gather()).gather()
    }

    /// The scrutinee and each arm, if the row with this index has a `match`.
    pub fn arms(&self, row: usize) -> Option<(&str, Vec<String>)> {
        let Target::Match { scrutinee, arms } = &self.model.rows[row].target else { return None };
        Some((&scrutinee.text, arms.iter().map(|arm| PLAIN.arm(arm)).gather()))
    }

    pub fn rows(&self) -> Vec<Written> {
        self.model.rows.iter().map(|row| written(&row.origin, row.written.head.start)).gather()
    }

    pub fn rules(&self) -> Vec<Written> {
        self.model.rules.iter().map(|rule| written(&rule.written.origin, rule.written.place.start)).gather()
    }
}
