//! Calls that evaluate a default or a timer's time.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::part_calls::{self, Call, Caller};
use super::places::Places;
use super::scope::{self, Wanted};
use super::stages::{Kind, Stage};
use super::user_code::value_or_reported;
use crate::analyse::TimerPlan;
use crate::emit::common::context::Context;
use crate::emit::common::pieces::Access;
use crate::emit::common::routines::Routines;
use crate::emit::common::signatures::{Function, Role};
use crate::model::StateId;
use crate::rust::Code;
use crate::syntax::Datum;

/// An expression for the default of `datum`, with the variables that it needs. It sees the data of `parent` and above.
pub fn default_in_place(cx: &Context, datum: &Datum, parent: StateId) -> Option<(TokenStream, Wanted)> {
    let inherited =
        part_calls::default_of(cx, Caller::Machine(&quote!(machine.active), &Places::default()), datum, parent);
    inherited.or_else(|| Some(own(cx, datum.default.as_ref()?, &datum.ty, parent)))
}

fn own(cx: &Context, code: &Code, ty: &impl ToTokens, source: StateId) -> (TokenStream, Wanted) {
    let wanted = Wanted::new([code], &[]);
    let (scope, value) = (scope::bind_all(cx, &wanted, source, Access::Mutable), value_or_reported(cx, code, ty));
    (if scope.is_empty() { value } else { quote!({ #scope #value }) }, wanted)
}

pub fn default(cx: &Context, routines: &mut Routines, state: StateId, index: usize) -> Option<TokenStream> {
    let (datum, name) = (&cx.tree[state].data[index], cx.states.routine_for(&format!("default_{index}_of"), state));
    let (value, _) = default_in_place(cx, datum, cx.tree.parent(state))?;
    Some(routines.call(Role::Value, &name, &quote!(), |_| Function::new(quote!(), value).returning(&datum.ty)))
}

/// `code` is the time of the timer with this `index`, and has the type `ty`.
pub fn time(cx: &Context, routines: &mut Routines, index: usize, code: &Code, ty: &impl ToTokens) -> TokenStream {
    let TimerPlan { state, members, .. } = &cx.plan.schedule.timers[index];
    if let Some(call) = Call::of(Stage::of(members[0], Kind::Timer)) {
        return call.value(cx, Caller::Machine(&quote!(machine.active), &Places::default()));
    }
    routines.call(Role::Value, &cx.names.of_row(members[0].row, &format!("_timer_{index}")), &quote!(), |_| {
        Function::new(quote!(), own(cx, code, ty, *state).0).returning(ty)
    })
}
