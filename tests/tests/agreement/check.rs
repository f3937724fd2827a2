//! Runs every check on one generated table.

use std::sync::OnceLock;

use fsm_reference::{Chart, Interpreter, Step, Tally, World, without_prefixes};

use crate::subject::{AnyMachine, Maker};
use crate::{interruptions, scripts, split_ticks, statuses, tally};

const SCRIPTS: u64 = 12;
/// One for each form of call.
const SCRIPTS_IF_SMALL: usize = 3;

/// What the build script knows about a table.
pub struct Table {
    pub seed: u64,
    pub is_small: bool,
    pub is_in_parts: bool,
    pub cut_rows: &'static [usize],
    /// What the compiler has said can never fire, or never be reached.
    pub dead_rows: &'static [usize],
    pub dead_states: &'static [usize],
    /// Those that the chart leaves open, and `async`.
    pub options: &'static [&'static str],
    pub maker: &'static dyn Maker,
    /// Two tests need it, and one run serves both.
    pub tally: OnceLock<Tally>,
}

/// One script for one table.
pub struct Case<'a> {
    pub table: &'a Table,
    pub chart: &'a Chart,
    pub script: &'a [Step],
    pub seed: u64,
}

pub fn check(table: &Table) {
    tally::record(table.seed, checked(table));
}

/// Gives what the checks have exercised.
pub fn checked(table: &Table) -> &Tally {
    // Stacks within stacks make some machines so large that a debug build's copies overflow a test's thread.
    table.tally.get_or_init(|| {
        std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(256 << 20);
            thread.spawn_scoped(scope, || run_scripts(table)).unwrap().join().unwrap()
        })
    })
}

fn run_scripts(table: &Table) -> Tally {
    let mut chart = if table.is_small { fsm_reference::generate_small } else { fsm_reference::generate }(table.seed);
    let host = table.is_in_parts.then(|| fsm_reference::cut(&mut chart, table.seed));
    fsm_reference::repair::cut(&mut chart, table.cut_rows);
    // The test harness shows what is printed only if the test fails.
    println!("{:?}\n{}", table.options, chart.text("", false));
    let mut total = Tally::from_iter(table.options.iter().map(|&option| (option, 1)));
    host.iter().for_each(|host| tally::add(&mut total, tally::of_parts(&chart, host)));
    let seeds = table.seed * SCRIPTS..(table.seed + 1) * SCRIPTS;
    for seed in seeds.take(if table.is_small { SCRIPTS_IF_SMALL } else { usize::MAX }) {
        println!("script {seed}");
        let case = &Case { table, chart: &chart, script: &fsm_reference::script(&chart, seed), seed };
        tally::add(&mut total, scripts::check(case));
        tally::add(&mut total, interruptions::check(case));
        if case.has("status") {
            tally::add(&mut total, statuses::check(case));
        }
        if chart.ignores_tick_counts() {
            split_ticks::check(case);
        }
    }
    total
}

impl<'a> Case<'a> {
    pub fn has(&self, option: &str) -> bool {
        self.table.options.contains(&option)
    }

    /// A machine in the first world and the reference in the second, with new luck until `new` gives no error.
    pub fn start(&self, worlds: &'a [World; 2]) -> (AnyMachine, Interpreter<'a>) {
        let mut reference = Interpreter::unstarted(self.chart, &worlds[1]);
        for luck in self.seed % SCRIPTS..100_000 {
            set_luck(worlds, luck);
            let (machine, expected) = (self.table.maker.start(&worlds[0]), reference.start(None));
            compare_logs(worlds);
            assert_eq!(machine.as_ref().err(), expected.as_ref().err(), "the error of `new`");
            match machine {
                Ok(machine) => return (machine, reference),
                Err(_) => assert!(worlds[0].is_balanced(), "after an error in `new`, an `exit` or a drop is missing"),
            }
        }
        panic!("`new` always fails");
    }
}

pub fn set_luck(worlds: &[World], luck: u64) {
    worlds.iter().for_each(|world| world.luck.set(luck));
}

pub fn compare_logs([world, expected]: &[World; 2]) {
    let log = Vec::from_iter(world.take_log().iter().map(|line| without_prefixes(line)));
    assert_eq!(log, expected.take_log(), "the macro's log is on the left");
}

/// Compares all that can be seen between two calls.
pub fn compare(machine: &AnyMachine, reference: &Interpreter, worlds: &[World; 2]) {
    compare_logs(worlds);
    let answers = reference.observe();
    for (query, answer) in machine.answers() {
        assert_eq!(without_prefixes(&answer), answers[query], "{query}");
    }
    assert_eq!(worlds[0].parcels(), reference.kept_parcels(), "only kept events have a payload that is alive");
}
