//! The instances that are known. No lock that the server takes is held while the user's code runs or a socket is
//! written.

use std::boxed::Box;
use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::vec::Vec;

use super::__watch::Description;
use super::clock;
use super::desk::Desk;
use super::log::Log;
use super::record::Moment;
use super::tally::Tally;

/// Instances whose clocks, timers and data are recorded too.
const DETAILED: usize = 32;
/// Of each machine, this many get details without being named or opened.
const DETAILED_UNASKED: usize = 4;
/// Instances that can still be looked at after they were dropped.
const ENDED: usize = 64;

static REGISTRY: Mutex<Registry> = Mutex::new(Registry {
    next_id: 1,
    machines: Vec::new(),
    instances: BTreeMap::new(),
    detailed: VecDeque::new(),
    ended: VecDeque::new(),
    forgotten: None,
});

pub struct Registry {
    next_id: u64,
    /// Each with the number of instances that it has had.
    pub machines: Vec<(Arc<Machine>, u64)>,
    pub instances: BTreeMap<u64, Arc<Instance>>,
    /// The one that is first to lose its place comes first.
    detailed: VecDeque<Arc<Instance>>,
    ended: VecDeque<u64>,
    /// When an instance was last removed.
    pub forgotten: Option<Moment>,
}

pub struct Machine {
    pub index: usize,
    pub description: &'static Description,
    pub tally: Tally,
}

pub struct Instance {
    pub id: u64,
    pub machine: Arc<Machine>,
    /// How many instances its machine had before it. With this, the page finds it again in the next run.
    pub ordinal: u64,
    pub born: Moment,
    log: Mutex<Log>,
    desk: OnceLock<Box<Mutex<Desk>>>,
}

pub fn lock() -> MutexGuard<'static, Registry> {
    REGISTRY.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Instance {
    pub fn log(&self) -> MutexGuard<'_, Log> {
        self.log.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn desk(&self) -> MutexGuard<'_, Desk> {
        self.desk.get_or_init(Box::default).lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn is_detailed(&self) -> bool {
        self.log().detailed.is_some()
    }
}

impl Registry {
    pub fn add(&mut self, description: &'static Description) -> Arc<Instance> {
        let known = self.machines.iter().position(|(known, _)| core::ptr::eq(known.description, description));
        let index = known.unwrap_or_else(|| {
            let (index, tally) = (self.machines.len(), Tally::of(description.table.rows().len()));
            self.machines.push((Arc::new(Machine { index, description, tally }), 0));
            index
        });
        let (machine, count) = &mut self.machines[index];
        let (id, machine, ordinal, born) = (self.next_id, Arc::clone(machine), *count, clock::now());
        (self.next_id, *count) = (id + 1, ordinal + 1);
        let instance = Arc::new(Instance { id, machine, ordinal, born, log: Mutex::default(), desk: OnceLock::new() });
        self.instances.insert(id, Arc::clone(&instance));
        let alike = self.detailed.iter().filter(|it| it.machine.index == index && !self.ended.contains(&it.id));
        if alike.count() < DETAILED_UNASKED {
            self.offer_details(&instance);
        }
        instance
    }

    /// Records details if there is room, or if a dropped instance can make some.
    pub fn offer_details(&mut self, instance: &Arc<Instance>) {
        let ended = self.detailed.iter().position(|other| self.ended.contains(&other.id));
        if !instance.is_detailed() && (self.detailed.len() < DETAILED || ended.is_some()) {
            self.give_details(instance, ended.unwrap_or(0));
        }
    }

    /// Records details, if need be at the cost of the instance that was looked at longest ago.
    pub fn follow(&mut self, id: u64) {
        let Some(instance) = self.instances.get(&id).cloned() else { return };
        if instance.is_detailed() {
            self.detailed.retain(|other| other.id != id);
            self.detailed.push_back(instance);
        } else {
            let ended = self.detailed.iter().position(|other| self.ended.contains(&other.id));
            self.give_details(&instance, ended.unwrap_or(0));
            clock::begin_epoch();
        }
    }

    fn give_details(&mut self, instance: &Arc<Instance>, at_cost_of: usize) {
        if self.detailed.len() == DETAILED
            && let Some(loser) = self.detailed.remove(at_cost_of)
        {
            loser.log().forget_details();
        }
        instance.log().detailed.get_or_insert_with(clock::now);
        self.detailed.push_back(Arc::clone(instance));
    }

    pub fn end(&mut self, id: u64) {
        self.ended.push_back(id);
        if self.ended.len() > ENDED
            && let Some(oldest) = self.ended.pop_front()
        {
            self.remove(oldest);
            self.forgotten = Some(clock::now());
        }
    }

    pub fn remove(&mut self, id: u64) {
        self.instances.remove(&id);
        self.detailed.retain(|instance| instance.id != id);
    }
}
