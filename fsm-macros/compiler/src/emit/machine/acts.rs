//! The middle of a move: the target's values, the actions and the `raise`s.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};

use super::passes::Given;
use super::scope::{self, Taken, Wanted, bind, with_hygiene};
use super::user_code::{self, typed};
use crate::emit::common::context::Context;
use crate::emit::common::pieces::Access;
use crate::emit::common::routines::Routines;
use crate::lower::{Act, Member, Move};
use crate::model::{Arm, Row, StateId, Target};
use crate::ordered::Map;
use crate::spelling;
use crate::syntax::Pattern;

/// The row's action is written into each arm, where it must not see the arm's bindings. So those
/// that it also mentions get another hygiene in the arm's own `stream`.
pub fn apart_from_row(cx: &Context, stream: TokenStream, row: &Row, arm: &Arm) -> TokenStream {
    let by_row = Wanted::new(row.effect.code(), &[]);
    let shared = arm.pattern.bindings.iter().filter(|binding| by_row.has(binding)).map(|binding| {
        // The parameters are handed on with the mixed hygiene, and our own variables have the other.
        let is_parameter = cx.model.machine.parameters.iter().any(|parameter| parameter.name == *binding);
        (spelling::text(binding), if is_parameter { Span::call_site() } else { Span::mixed_site() })
    });
    let shared: Map<String, Span> = shared.collect();
    with_hygiene(stream, &shared)
}

pub fn given_by(movement: &Move) -> Given {
    let given = movement.acts().filter_map(|act| match act {
        Act::Give { state, index, .. } => Some(((state, index), format_ident!("given_{}_{index}", state.0))),
        Act::Run(_) | Act::Raise(_) => None,
    });
    given.collect()
}

/// The target's arguments and the actions, of the row or of the arm with this index.
pub fn act(
    cx: &Context,
    routines: &mut Routines,
    member: &Member,
    arm_index: usize,
    given: &Given,
    taken: &mut Taken,
) -> TokenStream {
    let (tree, row) = (cx.tree, member.row);
    let (jump, arm) = match &row.target {
        Target::Plain(jump) => (jump, None),
        Target::Match { arms, .. } => (&arms[arm_index].jump, Some(&arms[arm_index])),
    };
    let by_arm = jump.code().chain(arm.into_iter().flat_map(|arm| arm.effect.code()));
    let shadowing: Vec<&Pattern> = row.patterns().into_iter().chain(arm.map(|arm| &arm.pattern)).collect();
    let by_row = Wanted::new(row.effect.code(), &row.patterns());
    let wanted = Wanted::new(by_arm, &shadowing).and(&by_row);

    let is_left = |movement: &Move, owner: StateId| {
        movement.left_for_good(tree, member.source).is_some_and(|left| tree.contains(left, owner))
    };
    let (owned, borrowed): (Vec<StateId>, Vec<StateId>) = scope::owners(cx, &wanted, member.source)
        .into_iter()
        .partition(|&owner| is_left(&member.moves[arm_index], owner));
    let taken = member.moves[arm_index]
        .left_for_good(tree, member.source)
        .map(|left| scope::take_data(cx, routines, &wanted, &owned, left, taken));
    let (parameters, data) = (
        scope::bind_parameters(cx, &wanted, Access::Mutable),
        scope::bind_data(cx, &wanted, &borrowed, Access::Mutable),
    );

    let (mut values, mut lent) = (TokenStream::new(), Vec::new());
    for named in jump.destinations() {
        for (index, (argument, datum)) in named.arguments.iter().zip(&tree[named.state.id].data).enumerate() {
            let (name, value) = (&given[&(named.state.id, index)], typed(argument, &datum.ty));
            values.extend(quote!(let mut #name = #value;));
            lent.push((&datum.name, name));
        }
    }
    let lend = |wanted: Wanted| -> TokenStream {
        lent.iter()
            .filter(|(datum, _)| wanted.has(datum))
            .map(|(datum, name)| bind(datum, &quote!(&mut #name)))
            .collect()
    };
    if let Some(arm) = arm {
        let (lent, effect) = (lend(Wanted::new(arm.effect.code(), &[])), user_code::effect(cx, &arm.effect));
        values.extend((!effect.is_empty()).then(|| quote!({ #lent #effect })));
        values = apart_from_row(cx, values, row, arm);
    }
    // The row's own action serves every arm, so it owns only what all of them leave.
    let sometimes_kept = owned
        .iter()
        .filter(|&&owner| !member.moves.iter().all(|movement| is_left(movement, owner)))
        .flat_map(|&owner| &tree[owner].data);
    let reborrowed: TokenStream = sometimes_kept
        .map(|datum| &datum.name)
        .filter(|name| by_row.has(name) && !lent.iter().any(|(datum, _)| datum == name))
        .map(|name| bind(name, &quote!(&mut #name)))
        .collect();
    let (lent, effect) = (lend(Wanted::new(row.effect.code(), &[])), user_code::effect(cx, &row.effect));

    let (body, names) =
        (quote!(#taken #parameters #data #values #reborrowed #lent #effect), given.values().collect::<Vec<_>>());
    match (names.is_empty(), body.is_empty()) {
        (true, true) => body,
        (true, false) => quote!({ #body }),
        _ => quote!(let (#(#names,)*) = { #body (#(#names,)*) };),
    }
}
