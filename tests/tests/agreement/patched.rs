//! Runs a table, saves it, loads the save into a patched table, and checks what `docs/saves.md` promises.

use std::time::Duration;

use fsm_core::{StateMachine, Ticked};
use fsm_reference::patches::{Node, Outline, Patch, patch};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

const RUNS: usize = 150;
/// What each stack holds.
const PUSHES: usize = 3;

/// A state's number, and its contents.
type Entry = (usize, Value);

/// A stack at each of seven levels makes a machine too large for a test's own thread.
pub fn with_room(test: fn()) {
    std::thread::Builder::new().stack_size(256 << 20).spawn(test).unwrap().join().unwrap();
}

pub fn check<Old, Event, New>(
    seed: u64,
    new: fn() -> Old,
    handle: fn(&mut Old, Event) -> bool,
    tick: fn(&mut Old, Duration) -> Ticked,
) where
    Old: StateMachine + Serialize,
    Event: DeserializeOwned,
    New: StateMachine + Serialize + DeserializeOwned,
{
    let (patch, rng) = (patch(seed), &mut fastrand::Rng::with_seed(seed));
    println!("{}\n{}", patch.old.text(), patch.new.text());
    let mut loads = 0;
    for _ in 0..RUNS {
        let (mut old, mut pushes) = (new(), 0);
        for _ in 0..rng.u8(..7) {
            let name = rng.choice(Vec::from_iter(old.event_names())).unwrap();
            pushes += usize::from(name.starts_with("Push"));
            if pushes <= PUSHES {
                handle(&mut old, serde_json::from_value(json!(name)).unwrap());
            }
            tick(&mut old, Duration::from_millis(rng.u64(..60)));
        }
        let (save, before) = (serde_json::to_string(&old).unwrap(), entries(&patch.old, &old));
        println!("{save}");
        let is_removed = |(state, _): &Entry| !patch.new.states_in(0).contains(state);
        match serde_json::from_str::<New>(&save) {
            Ok(loaded) => {
                compare(&patch, &before, &entries(&patch.new, &loaded));
                compare_active(&patch, &active(&patch.old, &old), &active(&patch.new, &loaded));
                loads += 1;
            }
            Err(error) if before.iter().any(is_removed) => println!("{error}"),
            Err(error) => assert!(is_ambiguous(&patch, &before) || lost_its_push(&patch, &before), "{error}"),
        }
    }
    assert!(loads > 0, "no save was loaded");
}

fn number(outline: &Outline, name: &str) -> usize {
    outline.nodes.iter().position(|node| node.name == name).unwrap()
}

fn entries(outline: &Outline, machine: &impl Serialize) -> Vec<Entry> {
    let states = json!(machine)["states"].as_array().unwrap().clone();
    let named = states.into_iter().flat_map(|entry| entry.as_object().unwrap().clone());
    named.map(|(name, contents)| (number(outline, &name), contents)).collect()
}

fn active<M: StateMachine>(outline: &Outline, machine: &M) -> Vec<usize> {
    machine.active_states().flat_map(|leaf| outline.lineage(number(outline, &leaf.to_string()))).collect()
}

/// An exception that the page names: a state has left a parent that was on a stack, for one that can be pushed.
fn is_ambiguous(Patch { old, new }: &Patch, before: &[Entry]) -> bool {
    before.windows(2).enumerate().any(|(index, pair)| {
        let (parent, child) = (pair[0].0, pair[1].0);
        let mut outer = before[..=index].iter().filter(|(state, _)| old.lineage(parent).contains(state));
        old.nodes[child].parent == parent
            && !new.lineage(child).contains(&parent)
            && outer.any(|(_, contents)| contents["saved"] == true)
            && new.lineage(child).into_iter().any(|state| new.can_cover(state))
    })
}

/// A state has left the pushed parent by which it came to lie on top of others, so no rows lead there now.
fn lost_its_push(Patch { old, new }: &Patch, before: &[Entry]) -> bool {
    let has_left = |state: usize| {
        old.lineage(state)
            .into_iter()
            .any(|outer| old.can_cover(outer) && !(new.can_cover(outer) && new.lineage(state).contains(&outer)))
    };
    let mut later = before.iter().skip_while(|(_, contents)| contents["saved"] == false).skip(1);
    later.any(|&(state, _)| old.is_leaf(state) && has_left(state))
}

fn was_a_leaf(old: &Outline, state: usize) -> bool {
    state < old.nodes.len() && old.is_leaf(state)
}

fn compare_active(Patch { old, .. }: &Patch, before: &[usize], after: &[usize]) {
    let [before, after] = [before, after].map(|states| {
        std::collections::BTreeSet::from_iter(states.iter().copied().filter(|&state| was_a_leaf(old, state)))
    });
    assert_eq!(before, after, "the active leaves");
}

fn compare(Patch { old, new }: &Patch, before: &[Entry], after: &[Entry]) {
    // Each region has the same leaves in the same order, with the same contents.
    for region in 0..old.nodes.len() {
        let [before, after] = [before, after].map(|entries| {
            Vec::from_iter(
                entries.iter().filter(|(state, _)| was_a_leaf(old, *state) && old.region_of(*state) == region),
            )
        });
        assert!(before.iter().map(|entry| entry.0).eq(after.iter().map(|entry| entry.0)), "loaded as {after:?}");
        for ((state, saved), (_, loaded)) in before.into_iter().zip(after) {
            assert!(is_loaded_from(&new.nodes[*state], loaded, saved), "S{state} is loaded as {loaded}");
        }
    }
    // A parent keeps its contents while the same leaves lie in it. Otherwise it has those of a copy, or its defaults.
    let leaves_in = |outline: &Outline, parent| {
        let mut leaves = outline.states_in(parent);
        leaves.retain(|&state| was_a_leaf(old, state));
        leaves.sort_unstable();
        leaves
    };
    let is_moved = |state: usize| {
        let [before, after] =
            [old, new].map(|it| Vec::from_iter(it.lineage(state).into_iter().filter(|&it| it < old.nodes.len())));
        before != after
    };
    let has_moves = before.iter().any(|entry| is_moved(entry.0));
    for state in new.states_in(0).into_iter().filter(|&state| !was_a_leaf(old, state)) {
        let [saved, loaded] = [before, after]
            .map(|entries| Vec::from_iter(entries.iter().filter(|entry| entry.0 == state).map(|entry| &entry.1)));
        let node = &new.nodes[state];
        if state < old.nodes.len() && (!has_moves || saved.len() == 1 && leaves_in(old, state) == leaves_in(new, state))
        {
            assert!(loaded.len() == saved.len() || has_moves, "the copies of S{state}");
            let mut pairs = saved.iter().zip(&loaded);
            assert!(
                pairs.all(|(saved, loaded)| is_loaded_from(node, loaded, saved)),
                "S{state} is loaded as {loaded:?}"
            );
        }
        for loaded in loaded {
            let mut sources = saved.iter().copied().chain([&Value::Null]);
            assert!(sources.any(|saved| is_loaded_from(node, loaded, saved)), "S{state} is loaded as {loaded}");
        }
    }
}

/// What `saved` lacks must have started at the load.
fn is_loaded_from(node: &Node, loaded: &Value, saved: &Value) -> bool {
    let or = |saved: &Value, fresh: Value| if saved.is_null() { fresh } else { saved.clone() };
    let has_data =
        node.data.iter().all(|(name, default)| loaded["data"][name] == or(&saved["data"][name], json!(default)));
    let has_timers = node.timers.iter().all(|&millis| {
        let (trigger, left) = (format!("after({millis}ms)"), Duration::from_millis(millis.into()));
        loaded["timers"][&trigger] == or(&saved["timers"][&trigger], json!({ "time": { "left": left } }))
    });
    let clock = or(&saved["clock"], json!({ "elapsed": Duration::ZERO, "ticks": 0 }));
    has_data && has_timers && (loaded["clock"].is_null() || loaded["clock"] == clock)
}
