//! A row with a `match` target.
//!
//! The scrutinee's temporaries live to the end of the `match`, and may hold a lock. So each arm only leaves and
//! acts. The data that it took is dropped after the `match`, and it arrives after that.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::acts::{self, Seen};
use super::bindings::{Carried, held_for_firing};
use super::moves::{self, Halves};
use super::places::{Places, Variable};
use super::read_only::guard_block;
use super::returns::flagged;
use super::scope::{self, Wanted, bind, resolved};
use super::taking::Taken;
use super::user_code::terminated;
use super::{in_place, lending};
use crate::analyse::retries::is_spent_at_start;
use crate::emit::common::context::Context;
use crate::emit::common::form::scrutinee_borrows;
use crate::emit::common::names::{NONE, SOME, U16};
use crate::emit::common::pieces::Access;
use crate::emit::common::routines::Routines;
use crate::lean::Lean;
use crate::lower::Member;
use crate::model::{Arm, Row, Target, Trigger};
use crate::ordered::Map;
use crate::rust::{Code, with_hygiene};
use crate::spelling;

pub fn choice(cx: &Context, routines: &mut Routines, member: &Member, scrutinee: &Code, arms: &[Arm]) -> TokenStream {
    let row = member.row;
    let wanted = Wanted::new(arms.iter().concat_map(|arm| &arm.guard).chain([scrutinee]), &row.binders());
    let variables = scope::variables(cx, &wanted, member.source);
    // The scrutinee and the guards borrow data under the names that arms take it by, so they get another hygiene.
    let owned = (0..arms.len()).concat_map(|index| Seen::by(cx, member, index).owned).map(Variable::name);
    let hygiene: Map<String, Span> =
        owned.filter(|name| wanted.has(name)).map(|name| (spelling::text(name), Span::mixed_site())).gather();

    let lent =
        scrutinee_borrows(cx.model, member).then(|| lending::places(cx, member, scrutinee, &variables, &hygiene));
    let in_place = lent.and_then(|places| Some((departures_in_place(cx, routines, member, &places)?, places)));
    let (departures, places) =
        in_place.map_or((None, Places::default()), |(departures, places)| (Some(departures), places));
    let Bodies { bodies, taken, chosen, arrivals } = bodies(cx, routines, member, &places, departures);

    let nodes = if places.has_bound_nodes {
        Some(lending::bind_nodes(cx, member, &places))
    } else {
        places.descend(cx, scope::owners(&variables).pop(), Access::Mutable)
    };
    let origins = Places { shared: Map::new(), ..places };
    let scope: TokenStream = variables
        .iter()
        .map(|&it| bind(&resolved(it.name(), &hygiene), &origins.value(cx, it, Access::Mutable)))
        .gather();
    let arms = arms.iter().zip(bodies).map(|(arm, body)| {
        let (apart, mut in_guard) = (acts::apart_from_row(cx, row, arm), hygiene.clone());
        arm.pattern.names.iter().for_each(|name| _ = in_guard.remove(&spelling::text(name)));
        in_guard.extend(apart.clone());
        let (pattern, guard) =
            (with_hygiene(arm.pattern.to_token_stream(), &apart), arm_guard(cx, member, arm, &in_guard));
        // rustc suggests a missing arm after the last one, which must be where the user wrote it.
        quote_spanned!(arm.end=> #pattern #guard => { #body })
    });
    let (scrutinee, arms) =
        (with_hygiene(scrutinee.to_token_stream(), &hygiene), Group::new(Delimiter::Brace, arms.gather()));
    // With the row's span, a missing arm is reported there.
    let keyword = Ident::new("match", row.written.target_place.start);
    let bound = Carried::to_firing(row).unpack(cx, &held_for_firing(member));
    if chosen.is_empty() {
        return quote!(#bound #nodes #scope #keyword #scrutinee #arms);
    }
    let (before, taken, none) = (moves::leaves_before(cx), taken.variables(), NONE);
    quote! {
        #before
        #(let mut #chosen = #none;)*
        {
                        #bound
            #nodes
            #(#[allow(unused_variables, unused_mut)] let mut #taken;)*
            #scope
            #keyword #scrutinee #arms;
        }
        #(#arrivals)else*
    }
}

/// By arm and course.
fn departures_in_place(
    cx: &Context,
    routines: &mut Routines,
    member: &Member,
    places: &Places,
) -> Option<Vec<Vec<TokenStream>>> {
    let by_arm = member.row.target.arms().iter().zip(&member.moves).map(|(arm, movement)| {
        let places = lending::in_arm(places, arm);
        movement.courses.iter().map(|course| in_place::departure(cx, routines, member, arm, &places, course)).collect()
    });
    by_arm.collect()
}

struct Bodies {
    /// By arm.
    bodies: Vec<TokenStream>,
    taken: Taken,
    /// For each arm that moves: the variable that says that it was chosen, and what then follows the `match`.
    chosen: Vec<Ident>,
    arrivals: Vec<TokenStream>,
}

fn bodies(
    cx: &Context,
    routines: &mut Routines,
    member: &Member,
    places: &Places,
    mut departures: Option<Vec<Vec<TokenStream>>>,
) -> Bodies {
    let mut all =
        Bodies { bodies: Vec::new(), taken: Taken::Outside(Map::new()), chosen: Vec::new(), arrivals: Vec::new() };
    for (index, (arm, movement)) in member.row.target.arms().iter().zip(&member.moves).enumerate() {
        let (given, spend) = (acts::given_by(movement), spend_in_arm(member, index));
        let act = acts::act(cx, routines, member, index, &lending::in_arm(places, arm), &mut all.taken);
        if movement.stays() {
            all.bodies.push(quote!(#spend #act));
            continue;
        }
        let courses = match &mut departures {
            Some(departures) => {
                moves::print_arrivals(cx, routines, movement, &given, std::mem::take(&mut departures[index]))
            }
            None => moves::print(cx, routines, movement, &given),
        };
        let Halves { departure, carried, arrival } = moves::halves(cx, &courses, &flagged(member.row, act));
        let (name, given) = (format_ident!("arm_{}", index + 1), given.values());
        let carried = quote!((#(#carried,)* #(#given,)*));
        all.bodies.push(quote!(#spend #departure #name = #SOME(#carried);));
        all.arrivals.push(quote!(if let #SOME(#carried) = #name { #arrival }));
        all.chosen.push(name);
    }
    all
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

pub fn spend_in_arm(member: &Member, arm: usize) -> Option<TokenStream> {
    is_spent_at_start(member, &member.moves[arm]).then(|| match member.row.trigger {
        Trigger::Done => quote!(machine.owed.remove(turn);),
        _ => quote!(machine.time.spend(due);),
    })
}

/// The arm's guard, with the `&mut` variables that it mentions borrowed as `&`.
pub fn arm_guard(cx: &Context, member: &Member, arm: &Arm, hygiene: &Map<String, Span>) -> Option<TokenStream> {
    let guard = arm.guard.as_ref().filter(|guard| guard.facts.awaits.is_none())?;
    let wanted = Wanted::new([guard], &[member.row.binders(), vec![&arm.pattern]].concat());
    let variables = scope::variables(cx, &wanted, member.source);
    let exclusive = variables.iter().filter(|variable| variable.is_exclusive());
    let narrowed = exclusive.map(|it| resolved(it.name(), hygiene)).map(|name| bind(&name, &quote!(&*#name)));
    let holds = guard_block(member.row, guard, terminated(guard, hygiene), &variables, hygiene);
    Some(quote!(if (|| { #(#narrowed)* #holds })()))
}
