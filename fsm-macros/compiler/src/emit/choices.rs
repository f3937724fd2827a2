//! A row with a `match` target.
//!
//! The scrutinee's temporaries live to the end of the `match`, and may hold a lock. So each arm only leaves and
//! acts. The data that it took is dropped after the `match`, and it arrives after that.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::Emitter;
use super::names::{BOOL, NONE, SOME, U16};
use super::returns::flagged;
use super::scope::{Taken, Wanted, bind};
use super::storage::Access;
use super::transition::Halves;
use super::user_code::typed;
use crate::model::{Arm, Row, StateId, Target, Trigger};
use crate::ordered::Map;
use crate::plan::{Member, Move};
use crate::spelling;
use crate::syntax::{Code, format_arguments, tokens};

impl Emitter<'_> {
    pub(super) fn choice(&self, member: &Member, scrutinee: &Code, arms: &[Arm]) -> TokenStream {
        let (row, mut taken) = (self.plan.row_of(member), Taken::Outside(Map::new()));
        let (mut bodies, mut chosen, mut arrivals) = (Vec::new(), Vec::new(), Vec::new());
        for (index, (arm, movement)) in arms.iter().zip(&member.moves).enumerate() {
            let (given, spend) = (self.given_by(&arm.jump), self.spend_in_arm(member, index));
            let act = self.act(member, index, &given, &mut taken);
            if *movement == Move::Stay {
                bodies.push(quote!(#spend #act));
                continue;
            }
            let Halves { departure, carried, arrival } =
                self.halves(&self.courses(movement, &arm.jump, &given), &flagged(row, act));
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
        let scope = with_hygiene(self.bind_all(&wanted, member.source, Access::Mutable), &borrowed);
        let scrutinee = with_hygiene(scrutinee.to_token_stream(), &borrowed);
        let arms = arms.iter().zip(bodies).map(|(arm, body)| {
            let (pattern, mut unshadowed) = (&arm.pattern, borrowed.clone());
            for binding in &pattern.bindings {
                unshadowed.remove(&spelling::text(binding));
            }
            let guard = self.arm_guard(row, member.source, arm).map(|guard| with_hygiene(guard, &unshadowed));
            let head = self.apart_from_row(quote!(#pattern #guard), row, arm);
            // rustc suggests a missing arm after the last one, which must be where the user wrote it.
            quote_spanned!(arm.end=> #head => { #body })
        });
        let arms = Group::new(Delimiter::Brace, arms.collect());
        // With the row's span, a missing arm is reported there.
        let keyword = Ident::new("match", row.written.target_place.start);
        if chosen.is_empty() {
            return quote!(#scope #keyword #scrutinee #arms);
        }
        let (before, taken, none) = (self.leaves_before(), taken.variables(), NONE);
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
    pub(super) fn occasion(&self, row: &Row) -> Option<(TokenStream, TokenStream)> {
        let private = &self.private;
        match (&row.target, &row.trigger) {
            (Target::Match { .. }, Trigger::Timer(_)) => Some((quote!(due: &mut #private::DueTimer,), quote!(due,))),
            (Target::Match { .. }, Trigger::Done) => Some((quote!(turn: #U16,), quote!(turn,))),
            _ => None,
        }
    }

    fn spend_in_arm(&self, member: &Member, arm: usize) -> Option<TokenStream> {
        self.plan.is_spent_at_start(member, arm).then(|| match self.plan.row_of(member).trigger {
            Trigger::Done => quote!(machine.owed.remove(turn);),
            _ => quote!(machine.time.spend(due);),
        })
    }

    /// Narrows what the scrutinee has bound.
    fn arm_guard(&self, row: &Row, source: StateId, arm: &Arm) -> Option<TokenStream> {
        let guard = arm.guard.as_ref().filter(|guard| guard.awaits.is_none())?;
        let wanted = Wanted::new([guard], &[row.patterns(), vec![&arm.pattern]].concat());
        let parameters = self.model.machine.parameters.iter();
        let parameters = parameters.filter(|it| it.ty.is_mutable_reference()).map(|parameter| &parameter.name);
        let data = self.tree.lineage(source).flat_map(|state| &self.tree[state].data).map(|datum| &datum.name);
        let narrowed = parameters.chain(data).filter(|name| wanted.has(name)).map(|name| bind(name, &quote!(&*#name)));
        let holds = typed(guard, &BOOL);
        Some(quote!(if (|| { #(#narrowed)* #holds })()))
    }

    /// The row's action is written into each arm, where it must not see the arm's bindings. So those
    /// that it also mentions get another hygiene in the arm's own `stream`.
    pub(super) fn apart_from_row(&self, stream: TokenStream, row: &Row, arm: &Arm) -> TokenStream {
        let by_row = Wanted::new(row.effect.code(), &[]);
        let shared = arm.pattern.bindings.iter().filter(|binding| by_row.has(binding)).map(|binding| {
            // The parameters are handed on with the mixed hygiene, and our own variables have the other.
            let is_parameter = self.model.machine.parameters.iter().any(|parameter| parameter.name == *binding);
            (spelling::text(binding), if is_parameter { Span::call_site() } else { Span::mixed_site() })
        });
        let shared: Map<String, Span> = shared.collect();
        with_hygiene(stream, &shared)
    }
}

fn with_hygiene(stream: TokenStream, names: &Map<String, Span>) -> TokenStream {
    if names.is_empty() {
        return stream;
    }
    let tokens = stream.into_iter().map(|mut token| {
        let hygiene = match &token {
            TokenTree::Group(group) => return tokens::with_stream(group, with_hygiene(group.stream(), names)),
            TokenTree::Ident(ident) => names.get(&spelling::text(ident)),
            TokenTree::Literal(literal) => {
                format_arguments(&literal.to_string()).iter().find_map(|name| names.get(name))
            }
            TokenTree::Punct(_) => None,
        };
        hygiene.into_iter().for_each(|&hygiene| token.set_span(token.span().resolved_at(hygiene)));
        token
    });
    tokens.collect()
}
