//! What generated code tells the inspector.

use core::fmt::Display;
use std::sync::Arc;

use super::clock;
use super::desk::Desk;
use super::log::Topic;
use super::record::{Cause, Happening};
pub use super::record::{Clause, Outcome};
use super::recorder::{self, add_bare_note, add_move, add_note, is_ready};
pub use super::recorder::{Watch, Watched};
use super::registry::{self, Instance};
pub use super::snapshot::Sink;
pub use super::texts::{Fields, IfDebug, IfNotDebug, Shown, Value};
use super::texts::{Holder, shortened};
use crate::__private::{Fate, Fired, Shape, Unhandled, Witness};
use crate::Table;

/// What is the same for every instance of a machine.
pub struct Description {
    pub table: &'static Table,
    pub shape: Shape,
    pub svg: &'static str,
    /// The part that each row comes from, or nothing in a table without parts.
    pub parts: &'static [&'static str],
}

/// Shows an event's fields to the function that it is given.
pub type ShowFields<E> = fn(&E, &mut dyn FnMut(&Fields<'_>));

/// A call begins.
#[inline]
pub fn used(machine: &mut impl Watched) {
    if recorder::is_behind(machine) {
        recorder::catch_up(machine);
    }
}

/// A tick has ended.
#[inline]
pub fn ticked(machine: &mut impl Watched) {
    if machine.watch().is_detailed {
        recorder::sample_if_due(machine);
    }
}

pub fn name(machine: &mut impl Watched, name: impl Display) {
    let name = shortened(name).into();
    let instance = recorder::instance_of(machine);
    instance.log().set_name(name);
    registry::lock().offer_details(instance);
    instance.desk().scribe.is_named = true;
    recorder::catch_up(machine);
}

/// A search for a row begins, on a timer, a `done` or a tick.
#[inline]
pub fn searching(machine: &mut impl Watched) {
    if is_ready(machine)
        && let Some(instance) = machine.watch().detailed()
    {
        instance.desk().begin_search(None);
    }
}

/// The same, for the event with this index.
#[inline]
pub fn offering<E>(machine: &mut impl Watched, event: &E, index: usize, show_fields: ShowFields<E>) {
    if is_ready(machine)
        && let Some(instance) = machine.watch().detailed()
    {
        let desk = &mut *instance.desk();
        desk.begin_search(Some(index as u16));
        show_fields(event, &mut |fields| desk.search.payload = desk.scribe.payload(index, fields));
    }
}

/// One condition of a row that is being tried.
#[inline]
pub fn tested(holds: bool, watch: &Watch, row: u16, otherwise: Outcome) -> bool {
    if !holds && let Some(instance) = watch.detailed() {
        instance.desk().note(row, otherwise);
    }
    holds
}

#[inline]
pub fn attempted(passes: bool, watch: &Watch, row: u16) -> bool {
    if !passes && let Some(instance) = recorded(watch) {
        let offered = |desk: &Desk| (desk.event, Cause { payload: desk.search.payload.clone(), ..Cause::default() });
        let (event, cause) = watch.is_detailed.then(|| offered(&instance.desk())).unzip();
        add_bare_note(instance, Topic::Attempts, Happening::Declined { row, event: event.flatten() }, cause);
    }
    tested(passes, watch, row, Outcome::Attempt)
}

/// A `reject` or a `defer` has matched.
pub fn matched(watch: &Watch, row: u16) {
    if let Some(instance) = recorded(watch) {
        instance.machine.tally.count(row, clock::now());
        tested(false, watch, row, Outcome::Matched);
    }
}

fn recorded(watch: &Watch) -> Option<&Arc<Instance>> {
    watch.instance.as_ref().filter(|_| clock::epoch() != clock::NOT_RECORDING)
}

fn search_of(machine: &mut impl Watched) -> Option<Cause> {
    Some(machine.watch().detailed()?.desk().search.clone())
}

/// `may_stay` is false for a row that always leaves a state, even if it comes back to the same one.
pub fn fired(machine: &mut impl Watched, Fired { row, event }: Fired, may_stay: bool) {
    if !is_ready(machine) {
        return;
    }
    let (row, cause) = (row as u16, search_of(machine));
    let what = Happening::Fired { row, event: event.map(|event| event as u16) };
    let stays = may_stay && !recorder::has_moved(machine);
    let at = if stays { add_note(machine, Topic::Stays, what, cause) } else { add_move(machine, what, cause) };
    recorder::instance_of(machine).machine.tally.count(row, at);
}

pub fn rejected(machine: &mut impl Watched, Unhandled { event, reason, is_raised }: Unhandled) {
    let cause = search_of(machine);
    note(machine, Topic::Rejections, Happening::Rejected { event: event as u16, reason, raised: is_raised }, cause);
}

/// What has become of the event that was last offered.
pub fn kept(machine: &mut impl Watched, event: usize, fate: Fate) {
    let cause = search_of(machine);
    note(machine, Topic::Kept, Happening::Kept { event: event as u16, fate }, cause);
}

/// A kept event is gone without a search.
pub fn lost(machine: &mut impl Watched, event: usize, fate: Fate) {
    note(machine, Topic::Kept, Happening::Kept { event: event as u16, fate }, None);
}

pub fn cleared(machine: &mut impl Watched) {
    note(machine, Topic::Kept, Happening::Cleared, None);
}

fn note(machine: &mut impl Watched, topic: Topic, what: Happening, cause: Option<Cause>) {
    if is_ready(machine) {
        add_note(machine, topic, what, cause);
    }
}

pub fn jumped(machine: &mut impl Watched) {
    if is_ready(machine) {
        add_move(machine, Happening::Jumped, None);
    }
}

pub fn restarted(machine: &mut impl Watched) {
    if is_ready(machine) {
        add_move(machine, Happening::Restarted, None);
    }
}

/// Records each error of one call. Errors arise in functions that are not given the machine.
pub struct Errors<E> {
    reader: Option<ErrorReader<E>>,
    blamed: (u16, Clause),
}

struct ErrorReader<E> {
    instance: Arc<Instance>,
    is_detailed: bool,
    show: fn(&E) -> Value<'_>,
}

impl<E> Errors<E> {
    #[inline]
    pub fn of(&mut self, machine: &mut impl Watched, show: fn(&E) -> Value<'_>) {
        used(machine);
        let watch = machine.watch();
        let is_detailed = watch.is_detailed;
        self.reader = recorded(watch).cloned().map(|instance| ErrorReader { instance, is_detailed, show });
    }

    /// Says where the next error comes from, if there is one.
    #[inline]
    pub const fn blame(&mut self, row: u16, clause: Clause) {
        self.blamed = (row, clause);
    }
}

impl<E> Witness<E> for Errors<E> {
    const NEW: Self = Self { reader: None, blamed: (0, Clause::Action) };

    fn sees(&self, error: &E) {
        let (Some(ErrorReader { instance, is_detailed, show }), (row, clause)) = (&self.reader, self.blamed) else {
            return;
        };
        let error = is_detailed.then(|| instance.desk().scribe.text(Holder::Error, show(error)));
        let cause = error.map(|error| Cause { error: Some(error), ..Cause::default() });
        add_bare_note(instance, Topic::Errors, Happening::Failed { row, clause }, cause);
    }
}
