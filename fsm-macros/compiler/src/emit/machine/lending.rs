//! What a `match` target binds beforehand, so that its scrutinee can go on borrowing while an arm leaves and acts.

use proc_macro2::{Span, TokenStream};
use quote::quote;

use super::acts::Seen;
use super::places::{Places, Variable, bind_node};
use super::scope::{self, Wanted, resolved};
use crate::emit::common::context::Context;
use crate::emit::common::pieces::number;
use crate::lean::Lean;
use crate::lower::Member;
use crate::model::{Arm, ROOT, StateId};
use crate::ordered::Map;
use crate::rust::Code;
use crate::spelling;

/// The nodes of the source's lineage, and the variables of the scrutinee that others go through.
pub fn places(
    cx: &Context,
    member: &Member,
    scrutinee: &Code,
    variables: &[Variable],
    hygiene: &Map<String, Span>,
) -> Places {
    let is_shared = |it: &&Variable| it.is_exclusive() && scrutinee.mentions.contains(&spelling::text(it.name()));
    let shared = variables
        .iter()
        .filter(is_shared)
        .map(|it| (spelling::text(it.name()), (resolved(it.name(), hygiene), it.owner())));
    Places {
        has_bound_nodes: true,
        unpacked: unpacked(cx, member, scrutinee).into_iter().gather(),
        shared: shared.filter(|(name, _)| scrutinee.only_looks_into(name)).gather(),
    }
}

/// `places` without the variables that the pattern of `arm` hides.
pub fn in_arm(places: &Places, arm: &Arm) -> Places {
    let shared = places.shared.clone().into_iter().filter(|(name, _)| !arm.pattern.may_bind(name));
    Places { shared: shared.gather(), ..places.clone() }
}

/// The states whose nodes are taken apart, because an arm moves data out of one that the scrutinee may borrow.
fn unpacked(cx: &Context, member: &Member, scrutinee: &Code) -> Vec<StateId> {
    let (tree, arms) = (cx.tree, member.row.target.arms());
    let borrowed =
        scope::owners(&scope::variables(cx, &Wanted::new([scrutinee], &member.row.binders()), member.source));
    // Without a binding, only a temporary that has a destructor can keep a borrow alive.
    let makes_temporaries = scrutinee.facts.calls_a_macro || scrutinee.facts.has_call;
    let lefts = member.moves.iter().enumerate().filter_map(|(index, movement)| {
        let left = movement.left_for_good(tree, member.source)?;
        let conflicts = borrowed.iter().any(|&owner| tree.contains(left, owner))
            && (makes_temporaries || !arms[index].pattern.names.is_empty())
            && !Seen::by(cx, member, index).owned.is_empty();
        conflicts.then_some(left)
    });
    lefts
        .min()
        .map(|left| stored_lineage(cx, member).into_iter().filter(|&state| state >= left).gather())
        .unwrap_or_default()
}

fn stored_lineage(cx: &Context, member: &Member) -> Vec<StateId> {
    cx.tree.path(ROOT, member.source).into_iter().filter(|&state| cx.plan.slots.stores(state)).gather()
}

pub fn bind_nodes(cx: &Context, member: &Member, places: &Places) -> TokenStream {
    let private = &cx.names.private;
    let bindings = stored_lineage(cx, member).into_iter().map(|state| {
        let (node, slot) = (cx.nodes.node(state), places.slot(cx, state));
        if !places.unpacked.contains(&state) {
            return bind_node(cx, state, &slot);
        }
        let (pattern, vacant) = (cx.nodes.filled_slot(state, &node), cx.nodes.vacant_slot(state));
        let (ty, fields, phantom) =
            (cx.nodes.hidden_type("Node", state), cx.nodes.fields(state), cx.nodes.phantom_field());
        let parts: Vec<TokenStream> = (0..fields.len()).map(number).map(|index| quote!(parts.#index)).gather();
        let packed =
            cx.nodes.filled_slot(state, &quote!(#ty { #(#fields: #private::Part::take(&mut #parts),)* #phantom }));
        quote! {
            let mut #node = #private::Unpacked::new(
                &mut #slot,
                #vacant,
                |slot| {
                    let #pattern = slot else { #private::impossible() };
                    (#(#private::Part::new(#node.#fields),)*)
                },
                |parts| (#(#parts.is_there())&&*).then(|| #packed),
            );
        }
    });
    bindings.gather()
}
