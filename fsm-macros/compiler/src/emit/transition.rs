//! What a row does once it has matched: leave, act, arrive.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::Emitter;
use super::passes::{Given, Pass};
use super::returns::flagged;
use super::scope::{Taken, Wanted, bind};
use super::storage::Access;
use super::user_code::typed;
use crate::model::{Jump, ROOT, StateId, Target};
use crate::ordered::sort_by_key;
use crate::plan::{Member, Move, Route};
use crate::syntax::{Hook, Pattern, Recall};

/// One of the ways a move can go, which is chosen before anything is left.
pub struct Course {
    /// Not tested for the last course.
    pub condition: TokenStream,
    pub leave: TokenStream,
    pub arrive: TokenStream,
}

/// A move in two halves, for a `match` to end between them.
pub struct Halves {
    /// Leaves, and acts.
    pub departure: TokenStream,
    /// The variables of the departure that the arrival needs.
    pub carried: Vec<Ident>,
    pub arrival: TokenStream,
}

impl Emitter<'_> {
    /// The body of the function that fires `member`.
    pub(super) fn transition(&self, member: &Member) -> TokenStream {
        let row = self.plan.row_of(member);
        let jump = match &row.target {
            Target::Plain(jump) => jump,
            Target::Match { scrutinee, arms } => return self.choice(member, scrutinee, arms),
        };
        let given = self.given_by(jump);
        let act = self.act(member, 0, &given, &mut Taken::InPlace);
        match &member.moves[0] {
            Move::Stay => act,
            movement => self.follow(&self.courses(movement, jump, &given), &flagged(row, act)),
        }
    }

    pub(super) fn given_by(&self, jump: &Jump) -> Given {
        let mut given = Given::new();
        for named in jump.destinations() {
            for index in 0..named.arguments.len().min(self.tree[named.state.id].data.len()) {
                given.insert((named.state.id, index), format_ident!("given_{}_{index}", named.state.id.0));
            }
        }
        given
    }

    pub(super) fn courses(&self, movement: &Move, jump: &Jump, given: &Given) -> Vec<Course> {
        let route = jump.destination().map(Route::of).unwrap_or_default();
        let record = self.record_state();
        match movement {
            Move::Stay => Vec::new(),
            Move::Go { outermost } => {
                outermost.iter().map(|&entered| self.go(entered, &route, given, &record)).collect()
            }
            &Move::Push { child, restarts } => {
                let (parent, arrive) = (self.tree.parent(child), self.arrive(child, &route, given, &record));
                let (save, vacate) = (self.save(parent), self.vacate(child));
                let restart = restarts.then(|| Course {
                    condition: self.is_active(child),
                    leave: self.leave(Hook::Exit, child),
                    arrive: quote!(#vacate #arrive),
                });
                restart
                    .into_iter()
                    .chain([Course {
                        condition: quote!(),
                        leave: self.leave(Hook::Suspend, child),
                        arrive: quote!(#save #arrive),
                    }])
                    .collect()
            }
            Move::Pop { parents } => parents.iter().map(|&parent| self.pop(parent, &record)).collect(),
        }
    }

    /// Takes the first course whose condition holds, with `act` in the middle.
    pub(super) fn follow(&self, courses: &[Course], act: &TokenStream) -> TokenStream {
        let before = self.leaves_before();
        if !act.is_empty() {
            let Halves { departure, arrival, .. } = self.halves(courses, act);
            return quote!(#before #departure #arrival);
        }
        let steps =
            first_of(courses.iter().map(|Course { condition, leave, arrive }| (condition, quote!(#leave #arrive))));
        let [poison, cure] = self.poisoning();
        quote!(#before #poison #steps #cure)
    }

    /// Both halves read `before`.
    pub(super) fn halves(&self, courses: &[Course], act: &TokenStream) -> Halves {
        // The active leaves do not change until the arrival, but a stack may.
        let mut carried: Vec<Ident> = (0..courses.len()).map(|index| format_ident!("takes_course_{index}")).collect();
        let leave = first_of(carried.iter().zip(courses.iter().map(|course| course.leave.clone())));
        let arrive = first_of(carried.iter().zip(courses.iter().map(|course| course.arrive.clone())));
        carried.pop();
        let (conditions, [poison, cure]) = (courses.iter().map(|course| &course.condition), self.poisoning());
        let departure = quote!(#poison #(let #carried = #conditions;)* #leave #act);
        Halves { departure, carried, arrival: quote!(#arrive #cure) }
    }

    /// What begins a move, and what ends it.
    fn poisoning(&self) -> [Option<TokenStream>; 2] {
        [true, false].map(|is_poisoned| self.can_be_poisoned.then(|| quote!(machine.poisoned = #is_poisoned;)))
    }

    /// Declares `before`, if a move has a use for it.
    pub(super) fn leaves_before(&self) -> Option<TokenStream> {
        let hooks =
            [Hook::Exit, Hook::Suspend].into_iter().any(|hook| self.visit_inside(Pass::Hooks(hook), ROOT).is_some());
        (hooks || self.model.machine.options.history.is_some()).then(|| quote!(let before = machine.active;))
    }

    pub(super) fn record_state(&self) -> TokenStream {
        let record = self.model.machine.options.history.map(|_| {
            quote!(if machine.active.first != before.first {
                machine.recent.record(before.first);
            })
        });
        record.unwrap_or_default()
    }

    fn leave(&self, hook: Hook, entered: StateId) -> TokenStream {
        [Pass::Remember, Pass::Hooks(hook)].into_iter().filter_map(|pass| self.visit_displaced(pass, entered)).collect()
    }

    /// The course on which `entered` is the outermost state that is entered.
    pub(super) fn go(&self, entered: StateId, route: &Route, given: &Given, record: &TokenStream) -> Course {
        let (is_active, leave, discard) =
            (self.is_active(entered), self.leave(Hook::Exit, entered), self.discard_for(entered));
        let (vacate, arrive) = (self.vacate(entered), self.arrive(entered, route, given, record));
        Course { condition: quote!(!#is_active), leave: quote!(#leave #discard), arrive: quote!(#vacate #arrive) }
    }

    fn pop(&self, parent: StateId, record: &TokenStream) -> Course {
        let (plan, stack, restore) = (self.plan, self.stack(parent, Access::Shared), self.restore(parent));
        let resume = self.visit_inside(Pass::Hooks(Hook::Resume), parent);
        let mut done: Vec<StateId> = plan
            .split(&plan.stacks[&parent].savable)
            .flat_map(|saved| plan.newly_done(saved, &Route::default()))
            .collect();
        sort_by_key(&mut done, |&state| plan.done_turn(state));
        done.dedup();
        let resume = self.noting_done(&done, &quote!(#resume));
        Course {
            condition: quote!(#stack.has_saved()),
            leave: self.leave(Hook::Exit, self.tree[parent].children[0]),
            arrive: quote!(#restore #record #resume),
        }
    }

    /// Sets the leaves first, so that `enter` hooks see the machine as it will be after the row.
    pub(super) fn arrive(&self, entered: StateId, route: &Route, given: &Given, record: &TokenStream) -> TokenStream {
        let plan = self.plan;
        let by_default = plan.entered(entered, &route.without_history());
        let mut steps = self.set_leaves(plan.place_of(entered), &by_default);
        for (parent, recall) in route.0.iter().filter_map(|&(state, recall)| Some((state, recall?))) {
            steps.extend(if recall == Recall::Deep {
                self.visit(Pass::Recall, parent)
            } else {
                Some(self.recall(parent))
            });
            if plan.can_be_done(parent, &|_| true) {
                let (is_done, reset) =
                    (self.is_done(parent), self.set_leaves(parent, &plan.entered(parent, &Route::default())));
                steps.extend(quote!(if #is_done { #reset }));
            }
        }
        let done =
            if plan.on_done.is_empty() { Vec::new() } else { plan.newly_done(&plan.entered(entered, route), route) };
        steps.extend([record.clone(), self.noting_done(&done, &self.enter(&by_default, route, given))]);
        steps
    }

    /// The target's arguments and the actions, of the row or of the arm with this index.
    pub(super) fn act(&self, member: &Member, arm_index: usize, given: &Given, taken: &mut Taken) -> TokenStream {
        let (tree, row) = (self.tree, self.plan.row_of(member));
        let (jump, arm) = match &row.target {
            Target::Plain(jump) => (jump, None),
            Target::Match { arms, .. } => (&arms[arm_index].jump, Some(&arms[arm_index])),
        };
        let by_arm = jump.code().chain(arm.into_iter().flat_map(|arm| arm.effect.code()));
        let shadowing: Vec<&Pattern> = row.patterns().into_iter().chain(arm.map(|arm| &arm.pattern)).collect();
        let by_row = Wanted::new(row.effect.code(), &row.patterns());
        let wanted = Wanted::new(by_arm, &shadowing).and(&by_row);

        let is_left = |movement: &Move, owner: StateId| {
            self.plan.left_for_good(movement, member.source).is_some_and(|left| tree.contains(left, owner))
        };
        let (owned, borrowed): (Vec<StateId>, Vec<StateId>) = self
            .owners(&wanted, member.source)
            .into_iter()
            .partition(|&owner| is_left(&member.moves[arm_index], owner));
        let taken = self
            .plan
            .left_for_good(&member.moves[arm_index], member.source)
            .map(|left| self.take_data(&wanted, &owned, left, taken));
        let (parameters, data) =
            (self.bind_parameters(&wanted, Access::Mutable), self.bind_data(&wanted, &borrowed, Access::Mutable));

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
            let (lent, effect) = (lend(Wanted::new(arm.effect.code(), &[])), self.effect(&arm.effect));
            values.extend((!effect.is_empty()).then(|| quote!({ #lent #effect })));
            values = self.apart_from_row(values, row, arm);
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
        let (lent, effect) = (lend(Wanted::new(row.effect.code(), &[])), self.effect(&row.effect));

        let (body, names) =
            (quote!(#taken #parameters #data #values #reborrowed #lent #effect), given.values().collect::<Vec<_>>());
        match (names.is_empty(), body.is_empty()) {
            (true, true) => body,
            (true, false) => quote!({ #body }),
            _ => quote!(let (#(#names,)*) = { #body (#(#names,)*) };),
        }
    }
}

/// Runs the first of `branches` whose condition holds. That of the last is not tested.
fn first_of<C: ToTokens>(branches: impl Iterator<Item = (C, TokenStream)>) -> TokenStream {
    let (mut conditions, mut bodies): (Vec<C>, Vec<TokenStream>) = branches.unzip();
    conditions.pop();
    let last = bodies.pop().unwrap_or_default();
    if conditions.is_empty() { last } else { quote!(#(if #conditions { #bodies } else)* { #last }) }
}
