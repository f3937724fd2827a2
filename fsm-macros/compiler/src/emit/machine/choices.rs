//! A row with a `match` target.
//!
//! The scrutinee's temporaries live to the end of the `match`, and may hold a lock. So each arm only leaves and
//! acts. The data that it took is dropped after the `match`, and it arrives after that.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::acts;
use super::moves::{self, Halves};
use super::returns::flagged;
use super::scope::{self, Taken, Wanted, bind, with_hygiene};
use super::user_code::typed;
use crate::analyse::retries::is_spent_at_start;
use crate::emit::common::context::Context;
use crate::emit::common::names::{BOOL, NONE, SOME, U16};
use crate::emit::common::pieces::Access;
use crate::emit::common::routines::Routines;
use crate::lower::Member;
use crate::model::{Arm, Row, StateId, Target, Trigger};
use crate::ordered::Map;
use crate::spelling;
use crate::syntax::Code;

pub fn choice(cx: &Context, routines: &mut Routines, member: &Member, scrutinee: &Code, arms: &[Arm]) -> TokenStream {
    let (row, mut taken) = (member.row, Taken::Outside(Map::new()));
    let (mut bodies, mut chosen, mut arrivals) = (Vec::new(), Vec::new(), Vec::new());
    for (index, movement) in member.moves.iter().enumerate() {
        let (given, spend) = (acts::given_by(movement), spend_in_arm(member, index));
        let act = acts::act(cx, routines, member, index, &given, &mut taken);
        if movement.stays() {
            bodies.push(quote!(#spend #act));
            continue;
        }
        let Halves { departure, carried, arrival } =
            moves::halves(cx, &moves::print(cx, routines, movement, &given), &flagged(row, act));
        let (name, given) = (format_ident!("arm_{}", index + 1), given.values());
        let carried = quote!((#(#carried,)* #(#given,)*));
        bodies.push(quote!(#spend #departure #name = #SOME(#carried);));
        arrivals.push(quote!(if let #SOME(#carried) = #name { #arrival }));
        chosen.push(name);
    }

    // The scrutinee and the guards borrow data under the names that the arms take it by.
    let wanted = Wanted::new(arms.iter().flat_map(|arm| &arm.guard).chain([scrutinee]), &row.patterns());
    let borrowed = taken.variables().filter(|name| wanted.has(name));
    let borrowed: Map<String, Span> = borrowed.map(|name| (spelling::text(name), Span::mixed_site())).collect();
    let scope = with_hygiene(scope::bind_all(cx, &wanted, member.source, Access::Mutable), &borrowed);
    let scrutinee = with_hygiene(scrutinee.to_token_stream(), &borrowed);
    let arms = arms.iter().zip(bodies).map(|(arm, body)| {
        let (pattern, mut unshadowed) = (&arm.pattern, borrowed.clone());
        for binding in &pattern.bindings {
            unshadowed.remove(&spelling::text(binding));
        }
        let guard = arm_guard(cx, row, member.source, arm).map(|guard| with_hygiene(guard, &unshadowed));
        let head = acts::apart_from_row(cx, quote!(#pattern #guard), row, arm);
        // rustc suggests a missing arm after the last one, which must be where the user wrote it.
        quote_spanned!(arm.end=> #head => { #body })
    });
    let arms = Group::new(Delimiter::Brace, arms.collect());
    // With the row's span, a missing arm is reported there.
    let keyword = Ident::new("match", row.written.target_place.start);
    if chosen.is_empty() {
        return quote!(#scope #keyword #scrutinee #arms);
    }
    let (before, taken, none) = (moves::leaves_before(cx, routines), taken.variables(), NONE);
    quote! {
        #before
        #(let mut #chosen = #none;)*
        {
            #(#[allow(unused_variables, unused_mut)] let mut #taken;)*
            #scope
            #keyword #scrutinee #arms;
        }
        #(#arrivals)else*
    }
}

/// The parameter and the argument that give the arms of `row` its timer or `done`.
pub fn occasion(cx: &Context, row: &Row) -> Option<(TokenStream, TokenStream)> {
    let private = &cx.names.private;
    match (&row.target, &row.trigger) {
        (Target::Match { .. }, Trigger::Timer(_)) => Some((quote!(due: &mut #private::DueTimer,), quote!(due,))),
        (Target::Match { .. }, Trigger::Done) => Some((quote!(turn: #U16,), quote!(turn,))),
        _ => None,
    }
}

fn spend_in_arm(member: &Member, arm: usize) -> Option<TokenStream> {
    is_spent_at_start(member, &member.moves[arm]).then(|| match member.row.trigger {
        Trigger::Done => quote!(machine.owed.remove(turn);),
        _ => quote!(machine.time.spend(due);),
    })
}

/// Narrows what the scrutinee has bound.
fn arm_guard(cx: &Context, row: &Row, source: StateId, arm: &Arm) -> Option<TokenStream> {
    let guard = arm.guard.as_ref().filter(|guard| guard.awaits.is_none())?;
    let wanted = Wanted::new([guard], &[row.patterns(), vec![&arm.pattern]].concat());
    let parameters = cx.model.machine.parameters.iter();
    let parameters = parameters.filter(|it| it.ty.is_mutable_reference()).map(|parameter| &parameter.name);
    let data = cx.tree.lineage(source).flat_map(|state| &cx.tree[state].data).map(|datum| &datum.name);
    let narrowed = parameters.chain(data).filter(|name| wanted.has(name)).map(|name| bind(name, &quote!(&*#name)));
    let holds = typed(guard, &BOOL);
    Some(quote!(if (|| { #(#narrowed)* #holds })()))
}
