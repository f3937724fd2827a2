//! Runs every check on the rules of one generated table.

use std::collections::BTreeMap;
use std::io::Write;
use std::time::Duration;

use fsm_compiler::Proof;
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
    let proofs = |rules: &[Rule]| {
        fsm_compiler::proofs(lexed(&(text.clone() + &String::from_iter(rules.iter().map(Rule::to_string))))).unwrap()
    };
    let mut count = |what| *tally.entry(what).or_default() += 1;
    count("tables searched");
    let mut holding = Vec::new();
    // Rules share their work, so each is proved alone too.
    for (rule, [shared, _]) in rules.iter().zip(proofs(&rules)) {
        let [alone, rough] = proofs(std::slice::from_ref(rule)).remove(0);
        let shortest = maze.shortest_breach(rule);
        println!("{rule} takes {shortest:?}\n  alone: {alone:?}\n  shared: {shared:?}\n  rough: {rough:?}");
        for (proof, is_rough) in [(alone, false), (shared, false), (rough, true)] {
            match proof {
                Proof::Holds => assert_eq!(shortest, None, "a broken rule is said to hold"),
                Proof::Undecided => assert!(is_rough, "a small table is refused"),
                Proof::Broken { length, ref trace } => {
                    assert!(shortest == Some(length) || is_rough && shortest.is_some(), "the run is no shortest one");
                    let replay = maze.replay(rule, trace).expect("the reference has no such run");
                    assert_breaks(&taped, rule, &replay, player);
                    count("runs replayed on the compiled machine");
                }
            }
            count(match (proof, is_rough) {
                (Proof::Holds, true) => "roughly: holds",
                (Proof::Broken { .. }, true) => "roughly: broken",
                (Proof::Undecided, _) => "roughly: undecided",
                (_, false) => continue,
            });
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
