//! Prints `Step::Act`: the target's values, the actions and the `raise`s, with the variables that they see.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};

use super::bindings::{Carried, held_for_firing};
use super::places::{Places, Variable};
use super::scope::{self, Wanted, bind, resolved};
use super::taking::Taken;
use super::user_code;
use crate::emit::common::context::Context;
use crate::emit::common::pieces::Access;
use crate::emit::common::routines::Routines;
use crate::lean::Lean;
use crate::lower::{Act, Member, Move};
use crate::model::{Arm, Row, StateId, Target};
use crate::ordered::Map;
use crate::rust::{Code, Pattern, has_fragment};
use crate::spelling;
use crate::syntax::Datum;

/// Variables that hold the data given to a target, by state and index.
pub type Given = Map<(StateId, usize), Ident>;

pub fn given_by(movement: &Move) -> Given {
    let given = movement.acts().filter_map(|act| match act {
        Act::Give { state, index, .. } => Some(((state, index), user_code::given_name(state, index))),
        Act::Run(_) | Act::Raise(_) | Act::Fail(_) => None,
    });
    given.gather()
}

/// The hygiene that hides an arm's bindings from the row's action, which is written into each arm.
pub fn apart_from_row(cx: &Context, row: &Row, arm: &Arm) -> Map<String, Span> {
    let by_row = Wanted::new(row.effect.code(), &[]);
    let both = arm.pattern.names.iter().filter(|name| by_row.has(name)).map(|name| {
        // The parameters are handed on with the mixed hygiene, and our own variables have the other.
        let is_parameter = cx.model.machine.parameters.iter().any(|parameter| parameter.name == *name);
        (spelling::text(name), if is_parameter { Span::call_site() } else { Span::mixed_site() })
    });
    both.gather()
}

/// The variables that the acts of one move see.
pub struct Seen<'a> {
    /// Data of the states that the move leaves for good, which the acts own.
    pub owned: Vec<Variable<'a>>,
    borrowed: Vec<Variable<'a>>,
    /// Bindings with the name of one of those variables, which only hygiene can tell apart.
    namesakes: Vec<&'a Ident>,
}

impl<'a> Seen<'a> {
    pub fn by(cx: &Context<'a>, member: &Member<'a>, arm_index: usize) -> Self {
        let (row, movement, arm) = (member.row, &member.moves[arm_index], member.row.target.arms().get(arm_index));
        let (unclear, shadowing): (Vec<&Pattern>, Vec<&Pattern>) = if row.has_fragment() {
            (row.patterns().into_iter().take(1).chain(row.let_patterns()).gather(), Vec::new())
        } else {
            (Vec::new(), row.binders())
        };
        let of_arm = arm.map(|arm| &arm.pattern);
        let (unclear_arm, shadowing_arm) =
            (of_arm.filter(|it| has_fragment(&it.tokens)), of_arm.filter(|it| !has_fragment(&it.tokens)));
        let own =
            Wanted::new(code_of(&movement.own_acts), &Vec::from_iter(shadowing.iter().copied().chain(shadowing_arm)));
        let variables = scope::variables(cx, &own.and(&Wanted::new(row.effect.code(), &shadowing)), member.source);
        let is_variable = |name: &&Ident| variables.iter().any(|variable| variable.name() == *name);
        let bound = unclear.into_iter().chain(unclear_arm).concat_map(|pattern| &pattern.names);
        let namesakes = bound.filter(is_variable).gather();
        let (mut owned, mut borrowed): (Vec<_>, Vec<_>) =
            variables.into_iter().partition(|&variable| is_left(cx, member, movement, variable));
        if arm.is_some_and(|arm| can_read_in_place(row, arm, movement, &owned)) {
            borrowed.append(&mut owned);
        }
        Self { owned, borrowed, namesakes }
    }
}

/// Whether the arm's bindings may borrow from the data that it leaves, and it cannot tell that it does not own those.
fn can_read_in_place(row: &Row, arm: &Arm, movement: &Move, left: &[Variable]) -> bool {
    let Target::Match { scrutinee, .. } = &row.target else { return false };
    let code = [code_of(&movement.own_acts), code_of(&movement.row_acts)].concat();
    let is_only_read = |variable: &Variable| {
        let Variable::Datum(_, Datum { name, ty, .. }) = variable else { return false };
        code.iter().all(|code| code.only_formats_or(&spelling::text(name), &|used| ty.is_read_by(used)))
    };
    !arm.pattern.names.is_empty()
        && left.iter().any(|variable| scrutinee.mentions.contains(&spelling::text(variable.name())))
        && left.iter().all(is_only_read)
}

pub fn code_of<'a>(acts: &[Act<'a>]) -> Vec<&'a Code> {
    acts.iter().filter_map(|act| act.code()).gather()
}

pub fn is_left(cx: &Context, member: &Member, movement: &Move, variable: Variable) -> bool {
    movement
        .left_for_good(cx.tree, member.source)
        .zip(variable.owner())
        .is_some_and(|(left, owner)| cx.tree.contains(left, owner))
}

/// The acts of the row, or of its arm with this index.
pub fn act(
    cx: &Context,
    routines: &mut Routines,
    member: &Member,
    arm_index: usize,
    places: &Places,
    taken: &mut Taken,
) -> TokenStream {
    let (row, movement) = (member.row, &member.moves[arm_index]);
    let (Seen { owned, borrowed, namesakes }, given) = (Seen::by(cx, member, arm_index), given_by(movement));
    let (values, own_effect) = movement.own_acts.split_at(given.len());

    // Out of an unpacked node, a datum is taken when it is first needed, so earlier values can still borrow from it.
    let is_early = |it: &Variable| places.unpacked.is_empty() || namesakes.contains(&it.name());
    let (early, mut late): (Vec<Variable>, Vec<Variable>) = owned.iter().partition(|it| is_early(it));
    let held: Vec<Ident> = (0..namesakes.len()).map(|index| format_ident!("bound_{index}")).gather();
    // They are dropped with the block, before any state is entered. An arm has them from its `match`.
    let bound = Carried::to_firing(row).unpack(cx, &held_for_firing(member)).filter(|_| row.target.arms().is_empty());
    let mut body = quote!(#bound #(let #held = #namesakes;)*);
    if let Some((left, innermost)) = movement.left_for_good(cx.tree, member.source).zip(scope::owners(&owned).pop()) {
        body.extend(taken.nodes(cx, routines, places, left, innermost));
    }
    body.extend([taken.data(cx, places, &early), scope::bind_variables(cx, places, &borrowed, Access::Mutable)]);
    body.extend(quote!(#(#[allow(unused_variables, unused_mut)] let mut #namesakes = #held;)*));

    let shared = scope::shared_hygiene(places, &borrowed);
    let mut in_arm = shared.clone();
    in_arm.extend(row.target.arms().get(arm_index).into_iter().concat_map(|arm| apart_from_row(cx, row, arm)));
    for value in values.chunks(1) {
        let wanted = Wanted::new(code_of(value), &[]);
        let needed: Vec<Variable> = late.extract_if(.., |it| wanted.has(it.name())).gather();
        body.extend([taken.data(cx, places, &needed), user_code::acts(cx, row, value, &in_arm)]);
    }
    body.extend(taken.data(cx, places, &late));
    let own_effect = with_target_data(cx, row, &given, own_effect, in_arm);
    body.extend((!own_effect.is_empty()).then(|| quote!({ #own_effect })));

    body.extend(for_every_arm(cx, member, &owned, arm_index));
    body.extend(with_target_data(cx, row, &given, &movement.row_acts, shared));

    let names: Vec<&Ident> = given.values().gather();
    match (names.is_empty(), body.is_empty()) {
        (true, true) => body,
        (true, false) => quote!({ #body }),
        _ => quote!(let (#(#names,)*) = { #body (#(#names,)*) };),
    }
}

/// The row's own action serves every arm, so of the `variables` that this arm takes, it owns only what all of them leave.
pub fn for_every_arm(cx: &Context, member: &Member, variables: &[Variable], arm: usize) -> TokenStream {
    let by_row = Wanted::new(member.row.effect.code(), &member.row.binders());
    let is_left_by = |variable: Variable, movement: &Move| is_left(cx, member, movement, variable);
    let sometimes_kept = variables.iter().filter(|&&variable| {
        is_left_by(variable, &member.moves[arm]) && !member.moves.iter().all(|it| is_left_by(variable, it))
    });
    let names = sometimes_kept.map(|it| it.name()).filter(|name| by_row.has(name));
    names.map(|name| bind(name, &quote!(&mut #name))).gather()
}

/// `acts`, with each value given to the target bound under its datum's name. That hides other variables of the name.
pub fn with_target_data(
    cx: &Context,
    row: &Row,
    given: &Given,
    acts: &[Act],
    hygiene: Map<String, Span>,
) -> TokenStream {
    let (wanted, mut steps) = (Wanted::new(code_of(acts), &[]), TokenStream::new());
    for (&(state, index), value) in given {
        let name = &cx.tree[state].data[index].name;
        steps.extend(wanted.has(name).then(|| bind(&resolved(name, &hygiene), &quote!(&mut #value))));
    }
    steps.extend(user_code::acts(cx, row, acts, &hygiene));
    steps
}
