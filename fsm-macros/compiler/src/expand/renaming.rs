//! Walks over the names of states.

use proc_macro2::Ident;

use crate::syntax::{Destination, Jump, Row, State, Target};

/// In declared order.
pub fn each_state(states: &mut [State], visit: &mut dyn FnMut(&mut State)) {
    for state in states {
        visit(state);
        each_state(&mut state.children, visit);
    }
}

/// Shows `visit` each state and tag that `row` names, and brings the row's text up to date.
pub fn rename_row(row: &mut Row, visit: &mut dyn FnMut(&mut Ident)) {
    let source = &mut row.written.named;
    source.names.iter_mut().chain(&mut source.except).for_each(&mut *visit);
    match &mut row.target {
        Target::Plain(jump) => rename_jump(jump, visit),
        Target::Match { arms, .. } => arms.iter_mut().for_each(|arm| rename_jump(&mut arm.jump, visit)),
    }
    row.reword();
}

fn rename_jump(jump: &mut Jump<Ident>, visit: &mut dyn FnMut(&mut Ident)) {
    if let Jump::Go(destination) | Jump::Push(destination) = jump {
        rename_destination(destination, visit);
    }
}

fn rename_destination(destination: &mut Destination<Ident>, visit: &mut dyn FnMut(&mut Ident)) {
    visit(&mut destination.state);
    destination.inner.iter_mut().for_each(|inner| rename_destination(inner, visit));
}
