//! The graph that a handbook plays against the reference: each random run of the one must be a walk in the other, with
//! the same actions and hooks in the same order, and the same states after each call.

use std::collections::BTreeSet;

use fsm_compiler::tool::{ButtonKind, Draft, LineKind, Playbook};
use fsm_reference::{Chart, Interpreter, Move, Phase, Tape, World, repair};
use fsm_tests::compiled::{expand, lexed};

/// `FSM_PLAYED` sets another number.
const TABLES: u64 = 60;
const CALLS: usize = 300;

#[test]
fn each_run_of_the_reference_can_be_played() {
    let tables = std::env::var("FSM_PLAYED").map_or(TABLES, |count| count.parse().unwrap());
    let (calls, actions) = (0..tables).map(play).fold((0, 0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
    println!("{calls} calls, with {actions} actions");
    assert!(calls > 100 * tables as usize && actions > calls / 4);
}

/// Without the rows that the compiler blames for a cycle.
fn chart(seed: u64) -> Option<Chart> {
    let mut chart = fsm_reference::ruled(seed).taped();
    for _ in 0..3 * chart.rows.len() {
        let expansion = expand(&chart.text("", false));
        let Some(error) = expansion.reports.iter().find(|report| report.lint.is_none()) else { return Some(chart) };
        let row = chart.row_on_line(error.line)?;
        repair::cut(&mut chart, &[row]);
    }
    None
}

/// Gives the number of calls and of actions that it has compared.
fn play(seed: u64) -> (usize, usize) {
    let Some(chart) = chart(seed) else { return (0, 0) };
    let text = chart.text("", false);
    let book = Draft::new(lexed(&text)).analysed().unwrap().playbook().unwrap();
    let effects = chart.rows.iter().flat_map(|row| row.arms.iter().map(|(_, effect)| effect).chain([&row.effect]));
    let action_ids = BTreeSet::from_iter(effects.flat_map(|effect| &effect.action).map(|code| code.id));
    let (world, random) = (World::default(), &mut fastrand::Rng::with_seed(seed));
    let (mut machine, mut points, mut compared) = (Interpreter::unstarted(&chart, &world), BTreeSet::new(), (0, 0));
    for _ in 0..CALLS {
        // Runs are short, so that they stay within a graph that is past its limit.
        let is_new = points.is_empty() || random.usize(..15) == 0;
        if is_new {
            machine = Interpreter::unstarted(&chart, &world);
        }
        let (moves, log) = call(&mut machine, &world, if is_new { Phase::Unstarted } else { Phase::Rest }, random);
        let codes = log.iter().filter_map(|line| line.strip_prefix("code ")?.split_once(" sees")?.0.parse().ok());
        let actions = Vec::from_iter(codes.filter(|id| action_ids.contains(id)));
        let mut walk =
            Walk { book: &book, actions: &actions, seen: BTreeSet::new(), ends: BTreeSet::new(), is_cut: false };
        if is_new {
            walk.go_on(0, 0);
        }
        points.iter().filter(|_| !is_new).for_each(|&point| walk.begin(point, &moves));
        let active = Vec::from_iter(machine.active_states().into_iter().filter(|&it| it > 0).map(|it| it - 1));
        points = walk.ends.iter().copied().filter(|&end| book.views[book.points[end].view].active == active).collect();
        assert!(
            !points.is_empty() || walk.is_cut,
            "seed {seed}: no walk has {moves:?}, {actions:?} and {active:?}\n{text}"
        );
        if walk.is_cut {
            points.clear();
        } else {
            compared = (compared.0 + 1, compared.1 + actions.len());
        }
    }
    compared
}

/// Makes a random call with at most one timer or deadline in time. Gives its moves and the world's log.
fn call(
    machine: &mut Interpreter,
    world: &World,
    mut phase: Phase,
    random: &mut fastrand::Rng,
) -> (Vec<Move>, Vec<String>) {
    let (mut moves, mut log, before) = (Vec::new(), Vec::new(), machine.situation());
    while moves.is_empty() || phase != Phase::Rest {
        // A timer that the `update` hooks have only just started has no button.
        let has_had_time = phase == Phase::Time(true) || phase == Phase::Time(false) && machine.situation() != before;
        let options = if has_had_time { vec![Move::Round] } else { machine.moves(phase) };
        let (chosen, mut tape) = (random.choice(options).unwrap(), Tape::default());
        // What is asked next depends on the answers so far, so they are drawn one by one.
        loop {
            let mut trial = machine.fork();
            world.tape.replace(Some(tape.clone()));
            trial.make(chosen);
            let (asked, lines) = (world.tape.take().unwrap().answers, world.take_log());
            let Some(&(_, options)) = asked.get(tape.answers.len()) else {
                *machine = trial;
                break log.extend(lines);
            };
            tape.answers.push((random.usize(..options), options));
        }
        phase = chosen.follows(phase).0;
        moves.push(chosen);
    }
    (moves, log)
}

/// All the ways through one call that run `actions`.
struct Walk<'w> {
    book: &'w Playbook,
    actions: &'w [usize],
    seen: BTreeSet<(usize, usize)>,
    ends: BTreeSet<usize>,
    is_cut: bool,
}

impl Walk<'_> {
    fn begin(&mut self, point: usize, moves: &[Move]) {
        let Some(ways) = &self.book.points[point].ways else { return self.is_cut = true };
        let fitting = Vec::from_iter(ways.iter().filter(|way| {
            let button = &self.book.buttons[way.button.unwrap()];
            match moves {
                [Move::Handle(event)] => button.text == format!("E{event}"),
                [Move::ClearDeferred] => button.kind == ButtonKind::Method,
                [_, Move::Timer(_), ..] => button.text.contains(" + "),
                [_, Move::Deadline(_), ..] => button.text.starts_with("deadline"),
                _ => button.text == "tick",
            }
        }));
        // A call that can change nothing has no button.
        self.ends.extend((fitting.is_empty() && self.actions.is_empty()).then_some(point));
        fitting.into_iter().for_each(|way| self.take(way.passage, way.to, 0));
    }

    fn take(&mut self, passage: usize, to: usize, done: usize) {
        let lines = self.book.passages[passage].iter().map(|&line| &self.book.lines[line]);
        let codes =
            lines.filter(|line| line.kind == LineKind::Action).map(|line| line.code.split_once("w.act(").unwrap().1);
        let ids: Vec<usize> = codes.map(|code| code.split(',').next().unwrap().parse().unwrap()).collect();
        if self.actions[done..].starts_with(&ids) && self.seen.insert((to, done + ids.len())) {
            self.go_on(to, done + ids.len());
        }
    }

    fn go_on(&mut self, at: usize, done: usize) {
        let point = &self.book.points[at];
        match &point.ways {
            None => self.is_cut = true,
            Some(ways) if point.prompt.is_some() || ways.first().is_some_and(|way| way.button.is_none()) => {
                ways.iter().for_each(|way| self.take(way.passage, way.to, done));
            }
            Some(_) => self.ends.extend((done == self.actions.len()).then_some(at)),
        }
    }
}
