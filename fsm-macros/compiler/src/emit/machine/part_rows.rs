//! How a machine runs a row that a part has written. The moves are its own, and the code is the part's.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::inputs::{Inputs, Side};
use super::part_calls::{Call, Caller};
use super::places::Places;
use super::scope::{self, bind};
use super::stages::{Kind, Stage};
use super::taking::Taken;
use super::{acts, user_code};
use crate::emit::common::context::Context;
use crate::emit::common::pieces::Access;
use crate::emit::common::routines::Routines;
use crate::lean::Lean;
use crate::lower::Member;
use crate::ordered::Map;
use crate::rust::Pattern;

/// `None` if the row has nothing to test, other than patterns that cannot fail.
pub fn test<'a>(member: &'a Member<'a>) -> Option<Call<'a>> {
    let can_fail = member.row.guard.is_some() || !member.row.patterns().into_iter().all(Pattern::is_irrefutable);
    Call::of(Stage::of(member, Kind::Test).filter(|_| can_fail))
}

/// The acts of the move with this index. The values for its target are left in their variables.
pub fn act<'a>(
    cx: &Context<'a>,
    routines: &mut Routines,
    member: &'a Member<'a>,
    arm: usize,
    (seen, places): (&TokenStream, &Places),
) -> TokenStream {
    let Some(call) = Call::of(Stage::of(member, Kind::Acts(arm))) else {
        return user_code::acts(cx, member.row, &Stage { member, kind: Kind::Acts(arm) }.acts(), &Map::new());
    };
    let (movement, variables) = (&member.moves[arm], scope::variables(cx, &call.needs(), member.source));
    let given: Vec<Ident> = acts::given_by(movement).into_values().gather();
    let (left, kept): (Vec<_>, Vec<_>) = variables.into_iter().partition(|&it| call.stage.can_take(cx, it));
    let Some((outermost, innermost)) = movement.left_for_good(cx.tree, member.source).zip(scope::owners(&left).pop())
    else {
        return call.unpack(cx, &given, &call.value(cx, Caller::Machine(seen, places)));
    };
    let (taken, inputs) = (&mut Taken::InPlace, Inputs::of(cx, call.stage, Side::Called));
    let mut scope = taken.nodes(cx, routines, places, outermost, innermost);
    scope.extend([taken.data(cx, places, &left), scope::bind_variables(cx, places, &kept, Access::Mutable)]);
    let is_owned = |name: &Ident| inputs.data.iter().any(|it| it.is_owned && it.variable.name() == name);
    scope.extend(left.iter().map(|it| it.name()).filter(|it| !is_owned(it)).map(|it| bind(it, &quote!(&mut #it))));
    let value = call.value(cx, Caller::Acts(seen));
    call.unpack(cx, &given, &quote!({ #scope let given = #value; given }))
}
