//! The `match` of a part's target. It ends before the host moves, so it packs what each arm's acts need.

use proc_macro2::{Delimiter, Group, Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use crate::emit::common::context::Context;
use crate::emit::common::names::{NONE, SOME};
use crate::emit::common::pieces::Access;
use crate::emit::machine::acts::{self, code_of};
use crate::emit::machine::bindings::{self, Carried, Loan};
use crate::emit::machine::part_calls::arm_holder;
use crate::emit::machine::stages::{Kind, Stage};
use crate::emit::machine::{choices, scope, user_code};
use crate::lean::Lean;
use crate::lower::Act;
use crate::model::Target;
use crate::ordered::Map;
use crate::rust::Code;

/// What the acts of one arm get from the `match`.
struct Packed<'a> {
    /// From the trigger and the row's `let`s, for the row's own action too.
    of_row: Carried<'a>,
    of_arm: Carried<'a>,
    given: Vec<Ident>,
}

impl<'a> Packed<'a> {
    fn new(stage: Stage<'a>, arm: usize) -> Self {
        let (row, [own, shared]) = (stage.row(), stage.acts_apart(arm).map(code_of));
        let pattern = &row.target.arms()[arm].pattern;
        let binders = row.patterns().into_iter().take(1).chain(row.let_patterns());
        let of_arm = Carried::new([pattern].into_iter(), own.iter().copied());
        let given = stage.early(arm).iter().filter_map(|act| match *act {
            Act::Give { state, index, .. } => Some(user_code::given_name(state, index)),
            Act::Run(_) | Act::Raise(_) | Act::Fail(_) => None,
        });
        let is_wanted = |name: &Ident| {
            let mentions = |code: &[&Code]| code.iter().any(|it| it.mentions.iter().any(|it| name == it));
            mentions(&shared) || !pattern.names.contains(name)
        };
        let of_row = Carried::new(binders, own.iter().chain(&shared).copied()).only(&is_wanted);
        Self { of_row, of_arm, given: given.gather() }
    }
}

/// Whether the stage's code cannot be put into a closure.
pub fn needs_open_loan(cx: &Context, stage: Stage) -> bool {
    stage.awaits(cx) || stage.kind == Kind::Choice && stage.can_fail()
}

/// Statements that leave a `Some` in one of `holders`.
pub fn matched(
    cx: &Context,
    stage: Stage,
    holders: &[Ident],
    lend: &dyn Fn(TokenStream) -> TokenStream,
) -> TokenStream {
    let (member, row) = (stage.member, stage.row());
    let Target::Match { scrutinee, arms } = &row.target else { return TokenStream::new() };
    let (mut before, mut after) = (TokenStream::new(), TokenStream::new());
    let written = arms.iter().zip(holders).enumerate().map(|(index, (arm, holder))| {
        let (Packed { of_row, of_arm, given }, pattern) = (Packed::new(stage, index), &arm.pattern);
        let (guard, early) = (choices::arm_guard(cx, member, arm, &Map::new()), stage.early(index));
        let early = acts::with_target_data(cx, stage.row(), &Map::new(), early, Map::new());
        if Stage::of(member, Kind::Acts(index)).is_none() {
            let body = quote!(#early #holder = #SOME(()););
            return quote_spanned!(arm.end=> #pattern #guard => { #body });
        }
        // rustc's message quotes this variable, so its name gives the fix.
        let bound = format_ident!("copy_or_clone_what_arm_{}_binds", index + 1, span = of_arm.span());
        let (of_row, of_arm) = (of_row.tuple(), of_arm.tuple());
        before.extend(quote!(#[allow(unused_mut)] let mut #bound = #NONE;));
        after.extend(quote!(if let #SOME(bound) = #bound { #holder = #SOME((#of_row, bound)); } else));
        let body = quote!(#early #bound = #SOME((#of_arm, #(#given,)*)););
        // rustc suggests a missing arm after the last one, which must be where the user wrote it.
        quote_spanned!(arm.end=> #pattern #guard => { #body })
    });
    let written = Group::new(Delimiter::Brace, written.gather());
    let keyword = Ident::new("match", row.written.target_place.start);
    let loan = Loan { cx, access: Access::Mutable, awaits: needs_open_loan(cx, stage), span: scrutinee.place.start };
    let lent = loan
        .of_variables(&scope::variables(cx, &stage.wanted(), member.source), quote!({ #keyword #scrutinee #written; }));
    let (lent, lets) = (lend(lent), Carried::to_firing(row).unpack(cx, &bindings::held_for_firing(member)));
    quote!(#lets #before #lent; #after {})
}

/// The statements that bind it all again in the arm's closure: those for all of its acts, and those for its own.
pub fn unpack(cx: &Context, stage: Stage, arm: usize) -> (TokenStream, TokenStream) {
    let (Packed { of_row, of_arm, given }, private, holder) =
        (Packed::new(stage, arm), &cx.names.private, arm_holder(arm));
    let (quiet, of_row, of_arm) = (quote!(#[allow(unused_mut, unused_variables)]), of_row.pattern(), of_arm.pattern());
    (
        quote!(#quiet let (#of_row, bound) = #private::bound(&mut { #holder });),
        quote!(#quiet let (#of_arm, #(mut #given,)*) = bound;),
    )
}
