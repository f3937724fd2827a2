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
use super::texts::Troubles;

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
    /// Those of its ended instances. New ones start with them, or each short-lived one would meet them again.
    troubles: Mutex<Troubles>,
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
    locked(&REGISTRY)
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Instance {
    pub fn log(&self) -> MutexGuard<'_, Log> {
        locked(&self.log)
    }

    pub fn desk(&self) -> MutexGuard<'_, Desk> {
        locked(self.desk.get_or_init(|| Box::new(Desk::inheriting(locked(&self.machine.troubles).clone()).into())))
    }

    pub fn pass_on_troubles(&self) {
        if let Some(desk) = self.desk.get() {
            locked(&self.machine.troubles).append(&mut locked(desk).scribe.troubles);
        }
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
            self.machines.push((Arc::new(Machine { index, description, tally, troubles: Mutex::default() }), 0));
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
        if !instance.is_detailed() && (self.detailed.len() < DETAILED || self.first_ended().is_some()) {
            self.give_details(instance);
        }
    }

    /// Records details, if need be at the cost of the instance that was looked at longest ago.
    pub fn follow(&mut self, id: u64) {
        let Some(instance) = self.instances.get(&id).cloned() else { return };
        if instance.is_detailed() {
            self.detailed.retain(|other| other.id != id);
            self.detailed.push_back(instance);
        } else {
            self.give_details(&instance);
            clock::begin_epoch();
        }
    }

    fn first_ended(&self) -> Option<usize> {
        self.detailed.iter().position(|other| self.ended.contains(&other.id))
    }

    fn give_details(&mut self, instance: &Arc<Instance>) {
        if self.detailed.len() == DETAILED
            && let Some(loser) = self.detailed.remove(self.first_ended().unwrap_or(0))
        {
            loser.log().forget_details();
        }
        instance.log().begin_details();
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
