//! Runs every check on the rules of one generated table.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::time::Duration;

use fsm_compiler::{Probe, Proof, probes, proofs};
use fsm_reference::{Call, Chart, Interpreter, Maze, Replay, Rule, Step, World};
use fsm_tests::compiled::lexed;

/// Makes the calls on the compiled machine.
type Player = fn(&[Call], &World, &mut dyn FnMut(Vec<usize>));

type Tally = BTreeMap<&'static str, usize>;

pub fn check(seed: u64, cut_rows: &[usize], player: Player) {
    let mut chart = fsm_reference::ruled(seed);
    fsm_reference::repair::cut(&mut chart, cut_rows);
    let (text, taped, mut tally) = (chart.text("", false), chart.taped(), Tally::new());
    // The test harness shows what is printed only if the test fails.
    println!("{text}");
    crate::exhaustive::check(&chart);
    let Some(maze) = Maze::of(&taped) else { return record(&Tally::from([("tables too large to search plainly", 1)])) };
    let rules = fsm_reference::rules(&chart, &maze.reached(), seed);
    let table = |rules: &[Rule]| lexed(&(text.clone() + &String::from_iter(rules.iter().map(Rule::to_string))));
    let mut count = |what| *tally.entry(what).or_default() += 1;
    count("tables searched");
    let (calls, mut holding) = (maze.calls(), Vec::new());
    let results = proofs(table(&rules)).unwrap().into_iter().zip(probes(table(&rules)).unwrap());
    for (rule, (shared, probe)) in rules.iter().zip(results) {
        // Rules share their work, so each is proved alone too.
        let (alone, shortest) =
            (proofs(table(std::slice::from_ref(rule))).unwrap().remove(0), maze.shortest_breach(rule));
        println!("{rule} takes {shortest:?}\n  alone: {alone:?}\n  shared: {shared:?}\n  rough: {:?}", probe.rough);
        assert_same_calls(&chart, &probe, &calls);
        let is_left_out = |state: usize| !chart.states[state].children.is_empty() && !probe.follows[state];
        count(if (0..chart.states.len()).any(is_left_out) { "slices that leave states out" } else { "whole slices" });
        count(match probe.rough {
            Proof::Holds => "roughly: holds",
            Proof::Broken { .. } => "roughly: broken",
            Proof::Undecided => "roughly: undecided",
        });
        let mut distinct = vec![(alone, false), (shared, false), (probe.rough, true)];
        distinct.dedup_by(|later, earlier| later.0 == earlier.0);
        for (proof, is_rough) in distinct {
            match proof {
                Proof::Holds => assert_eq!(shortest, None, "a broken rule is said to hold"),
                Proof::Undecided => assert!(is_rough, "a small table is refused"),
                Proof::Broken { length, trace } => {
                    assert!(shortest == Some(length) || is_rough && shortest.is_some(), "the run is no shortest one");
                    let replay = maze.replay(rule, &trace).expect("the reference has no such run");
                    assert_breaks(&taped, rule, &replay, player);
                    count("runs replayed on the compiled machine");
                }
            }
        }
        count(if shortest.is_some() { "rules that are broken" } else { "rules that hold" });
        holding.extend(shortest.is_none().then_some(rule));
    }
    (0..4).for_each(|script| assert_kept_in_real_time(&chart, &holding, 4 * seed + script));
    record(&tally);
}

/// For `many.sh` to add up.
fn record(tally: &Tally) {
    if let Some(path) = std::env::var_os("FSM_TALLY") {
        let lines = String::from_iter(tally.iter().map(|(what, times)| format!("{times}\t{what}\n")));
        std::fs::File::options().append(true).open(path).unwrap().write_all(lines.as_bytes()).unwrap();
    }
}

/// A wrong step seldom changes a verdict, so the slice must also make just the moves that the reference does.
fn assert_same_calls(chart: &Chart, probe: &Probe, calls: &BTreeSet<[&[usize]; 2]>) {
    let seen = |states: &[usize]| Vec::from_iter(states.iter().copied().filter(|&it| probe.follows[chart.parent(it)]));
    let moves =
        |calls: Vec<[Vec<usize>; 2]>| BTreeSet::from_iter(calls.into_iter().filter(|[before, after]| before != after));
    let (made, expected) = (moves(probe.calls.clone()), moves(calls.iter().map(|call| call.map(seen)).collect()));
    let (extra, missing) = (Vec::from_iter(made.difference(&expected)), Vec::from_iter(expected.difference(&made)));
    assert!(extra.is_empty() && missing.is_empty(), "the slice has {extra:?} and lacks {missing:?}");
}

/// The compiled machine must do what the reference did, and so break the rule.
fn assert_breaks(chart: &Chart, rule: &Rule, replay: &Replay, player: Player) {
    let (world, calls) = (World::default(), Vec::from_iter(replay.calls.iter().map(|(call, ..)| *call)));
    world.tape.replace(Some(replay.tape.clone()));
    let (mut expected, mut active) = (replay.calls.iter(), Vec::new());
    player(&calls, &world, &mut |leaves| {
        let (call, log, states) = expected.next().unwrap();
        assert_eq!(&world.take_log(), log, "in {call:?} of {calls:?}");
        active =
            Vec::from_iter((0..chart.states.len()).filter(|&it| leaves.iter().any(|&leaf| chart.contains(it, leaf))));
        assert_eq!(&active, states, "after {call:?} of {calls:?}");
    });
    let is_out_of_order = breaks_order(rule, &world.arrivals.borrow()[replay.earlier_arrivals..]);
    let is_stuck = matches!(rule, Rule::Reach(_)) && replay.ends_stuck;
    assert!(is_out_of_order || is_stuck || rule.is_broken_by_ending_in(&active), "{calls:?} keeps the rule");
}

fn breaks_order(rule: &Rule, arrivals: &[usize]) -> bool {
    let mut has_come = false;
    arrivals.iter().any(|&state| rule.is_broken_by_entering(state, &mut has_come))
}

/// Both searches take ticks apart. So the rules that hold must also hold with whole ticks, real times and payloads.
fn assert_kept_in_real_time(chart: &Chart, rules: &[&Rule], seed: u64) {
    let world = World::default();
    world.luck.set(seed);
    let mut machine = Interpreter::unstarted(chart, &world);
    if machine.start(None).is_err() {
        return;
    }
    for step in fsm_reference::script(chart, seed) {
        world.luck.set(world.luck.get() + 1);
        match step {
            Step::Event(event, payload) => _ = machine.handle(event, payload),
            Step::Tick(millis) => _ = machine.tick(Duration::from_millis(millis)),
            Step::ClearDeferred => machine.drop_kept(),
            Step::Restart => {
                world.arrivals.take();
                _ = machine.restart();
            }
            Step::Force(_) | Step::Back | Step::StartIn(_) => unreachable!(),
        }
        for rule in rules {
            let is_broken = rule.is_broken_by_ending_in(&machine.active_states());
            assert!(!is_broken && !breaks_order(rule, &world.arrivals.borrow()), "script {seed} breaks {rule}");
        }
    }
}
