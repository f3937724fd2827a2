//! One member of a row: when it matches, and the call that fires it.

use proc_macro2::TokenStream;
use quote::quote;

use super::Emitter;
use super::returns::midway_flag;
use super::scope::Wanted;
use super::signatures::{Function, Role};
use super::storage::Access;
use super::user_code::used_by;
use crate::model::{Jump, Row, StateId, Target};
use crate::ordered::Map;
use crate::plan::{Member, Move, Route};

/// Members share a function if they move alike, run the same code and find its data in the same states.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Likeness {
    moves: Vec<Move>,
    route: Route,
    owners: Vec<StateId>,
}

#[derive(Default)]
pub struct RowFunctions(Map<String, Map<Likeness, usize>>);

/// A call that fires a member.
pub struct Firing {
    pub name: String,
    pub call: TokenStream,
    /// Whether the call takes `event` by value.
    pub takes_event: bool,
}

/// Whether the code that runs on firing uses a binding of the trigger.
pub fn takes_event(row: &Row) -> bool {
    let wanted = Wanted::new(row.firing_code(), &[]);
    row.patterns().iter().flat_map(|pattern| &pattern.bindings).any(|binding| wanted.has(binding))
}

impl Emitter<'_> {
    /// What must hold, in order, for a member whose source is active. If `explains`, a failure is noted in `search`.
    pub(super) fn conditions(&self, member: &Member, explains: bool) -> Vec<TokenStream> {
        let (active, stack) = (quote!(machine.active), self.stack_condition(member, explains));
        let guard =
            self.guard(member, &active).map(|guard| if explains { quote!(search.guard(#guard)) } else { guard });
        self.not_excepted(member, &active).chain(stack).chain(guard).collect()
    }

    pub(super) fn stack_condition(&self, member: &Member, explains: bool) -> Option<TokenStream> {
        let noted = |method: TokenStream, holds: TokenStream| {
            if explains { quote!(search.#method(#holds)) } else { quote!((#holds)) }
        };
        match &member.moves[..] {
            &[Move::Push { child, restarts }] => {
                let (stack, is_restart) = (
                    self.stack(self.tree.parent(child), Access::Shared),
                    restarts.then(|| self.is_active(child)).into_iter(),
                );
                Some(noted(quote!(can_push), quote!(#(#is_restart ||)* #stack.has_room())))
            }
            [Move::Pop { parents }] => {
                let stacks = parents.iter().map(|&parent| self.stack(parent, Access::Shared));
                Some(noted(quote!(can_pop), quote!(#(#stacks.has_saved())||*)))
            }
            _ => None,
        }
    }

    pub(super) fn firing(&self, member: &Member) -> Firing {
        let row = self.plan.row_of(member);
        let (name, takes_event) = (self.row_function_name(member), takes_event(row));
        let ((occasions, occasion), (flags, flag)) = (self.occasion(row).unzip(), midway_flag(row).unzip());
        let define = || {
            let event = &self.signatures.event;
            let (private, mut body) = (&self.private, self.transition(member));
            if takes_event {
                let (pattern, used) =
                    (self.event_pattern(row, |pattern| quote!(#pattern)), used_by(&row.patterns(), &row.guard));
                body = quote!(match event { #pattern => { #used #body } _ => #private::impossible() });
            }
            let event = takes_event.then(|| quote!(mut event: #event,));
            Function::new(quote!(#event #occasions #flags), body)
        };
        let receiver = row.firing_code().find_map(|code| code.self_span);
        let receiver = receiver.map(|span| (span, self.view_of(member.source, &quote!(machine.active), false)));
        let event = takes_event.then(|| quote!(event,));
        let call = self.call_user_code((Role::Action, &name, row), receiver, &quote!(#event #occasion #flag), define);
        Firing { name, call: self.checked_for_return(row, call), takes_event }
    }

    fn row_function_name(&self, member: &Member) -> String {
        let row = self.plan.row_of(member);
        let jump =
            row.target.jumps().first().copied().filter(|_| row.firing_code().next().is_none() && row.effect.is_empty());
        let stem = match jump {
            None => format!("row_{}", member.row + 1),
            Some(Jump::Stay) => "stay".to_owned(),
            Some(Jump::Pop) => "pop".to_owned(),
            Some(Jump::Go(destination)) => self.routine_for("go_to", destination.state.id),
            Some(Jump::Push(destination)) => self.routine_for("push", destination.state.id),
        };
        let likeness = Likeness {
            moves: member.moves.clone(),
            route: jump.and_then(Jump::destination).map(Route::of).unwrap_or_default(),
            owners: self.owners(&Wanted::new(row.firing_code(), &[]), member.source),
        };
        let mut functions = self.row_functions.borrow_mut();
        let known = functions.0.get_or_default(stem.clone());
        let next = known.len() + 1;
        // A prefix, since a state's name can end in anything.
        match *known.get_or_insert_with(likeness, || next) {
            1 => stem,
            variant => format!("way_{variant}_of_{stem}"),
        }
    }

    /// Fires the first of `members` that matches, and says whether one did. They are on a timer or on `done`.
    ///
    /// `spend` marks that as having had its turn. After a scrutinee, an arm may have done so already.
    pub(super) fn first_match<'m>(
        &self,
        members: impl Iterator<Item = &'m Member>,
        spend: Option<&TokenStream>,
        on_miss: &TokenStream,
    ) -> TokenStream {
        let mut branches = TokenStream::new();
        for member in members {
            let (conditions, call) =
                (self.conditions(member, false), self.reported(member, None, self.firing(member).call));
            let is_plain = matches!(self.plan.row_of(member).target, Target::Plain(_));
            let fire = if is_plain && self.plan.is_spent_at_start(member, 0) {
                quote!({ #spend #call; true })
            } else {
                quote!({ #call; #spend true })
            };
            if conditions.is_empty() {
                return quote!(#branches #fire);
            }
            branches.extend(quote!(if #(#conditions)&&* #fire else));
        }
        quote!(#branches { #on_miss false })
    }
}
