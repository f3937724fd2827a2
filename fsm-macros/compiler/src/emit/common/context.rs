//! What every generator reads. Nothing in it changes while they run.

use super::events::Events;
use super::form::Form;
use super::names::Names;
use super::nodes::Nodes;
use super::signatures::Signatures;
use super::states::States;
use crate::analyse::Plan;
use crate::model::{Model, Tree};

pub struct Context<'a> {
    pub plan: &'a Plan<'a>,
    pub model: &'a Model,
    pub tree: &'a Tree,
    pub names: &'a Names,
    pub signatures: &'a Signatures,
    pub states: States<'a>,
    pub events: Events<'a>,
    pub nodes: Nodes<'a>,
    pub form: Form<'a>,
}

impl<'a> Context<'a> {
    pub fn new(plan: &'a Plan<'a>, names: &'a Names, signatures: &'a Signatures, is_broken: bool) -> Self {
        let (model, tree) = (plan.model, plan.tree);
        Self {
            plan,
            model,
            tree,
            names,
            signatures,
            states: States { tree, lanes: &plan.slots.lanes, names },
            events: Events { model, names },
            nodes: Nodes { plan, tree, names, signatures },
            form: Form::choose(plan, signatures.new_queue.is_some(), is_broken),
        }
    }
}
