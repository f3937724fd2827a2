//! What rules and `exhaustive` mean, case by case. `proofs` compares the prover with a plain search.

use fsm_tests::large::{self, each};
use fsm_tests::repository;

use crate::messages;

const QUIET: &str = "#[fsm(allow(unreachable, dead_end, unused, spent, late_error, shadowed))]";

/// The triggers of the run that breaks `rule`, or `None` if it holds.
fn breach(table: &str, rule: &str) -> Option<String> {
    let found = messages(&format!("{QUIET} {table} {rule}"));
    let message = found.first()?;
    assert!(message.contains("does not hold"), "{rule}: {found:?}");
    let steps = message.lines().filter_map(|line| line.trim().split_once(". ")?.1.split_once(" =>"));
    Some(Vec::from_iter(steps.map(|(trigger, _)| trigger.trim())).join(" "))
}

fn check(table: &str, cases: &[(&str, Option<&str>)]) {
    cases.iter().for_each(|&(rule, expected)| assert_eq!(breach(table, rule).as_deref(), expected, "{rule}"));
}

#[test]
fn a_state_that_is_passed_through_is_entered_but_ends_no_call() {
    let table = "machine; states A, Between, B; A + Go => Between; Between + done => B;";
    check(
        table,
        &[("never Between;", None), ("never B after Between;", Some("new Go")), ("can reach Between;", Some("new Go"))],
    );
    check(&format!("{table} B + Go => A;"), &[("can reach Between;", None), ("never A after A;", Some("new Go Go"))]);
}

#[test]
fn a_return_can_skip_the_arms_or_a_raise() {
    let tables = [
        "machine; states A, B, C; A + Go => B; B + done => match CODE { _ => C };",
        "machine; states A, B, C; events Go, N(u8); A + Go => B; B + enter raise N(CODE); B + N => C;",
        "machine; states A, B, C; events Go, Next, N(u8); A + Go => B raise Next; B + Next raise N(CODE); B + N => C;",
    ];
    let codes = [
        ("{ if x() { return } 1 }", Some("new Go")),
        ("or_return!(x())", Some("new Go")),
        ("dbg!(own::or_return![x()])", Some("new Go")),
        ("x(|| { return 1 })", None),
        ("if !(matches!(x(), 1)) { 1 } else { unreachable!() }", None),
    ];
    for table in tables {
        for (code, expected) in codes {
            let table = format!("#[fsm(allow(stray_return))] {}", table.replace("CODE", code));
            check(&table, &[("never B;", expected)]);
        }
    }
    // In the middle of a move it panics.
    check(
        "machine; states A, B, C; events Go, N(u8); A + Go => B raise N(hidden!()); B + N => C;",
        &[("never B;", None)],
    );
}

#[test]
fn only_macros_that_may_hide_a_return_are_taken_to_fail() {
    let table = "machine; error E; states A, B, C; A + Go => B do CODE raise Next; B + Next => C;";
    let plain = ["println!(\"{}\", 1)", "info!(\"?\")", "log::error!(\"no\")", "keep(vec![1])"];
    let failing = ["println!(\"{}\", x()?)", "error!(\"no\")", "ensure!(x())", "assert!({ return x() })", "own!()"];
    plain.iter().for_each(|code| check(&table.replace("CODE", code), &[("never B;", None)]));
    failing.iter().for_each(|code| check(&table.replace("CODE", code), &[("never B;", Some("new Go"))]));
    // An error leaves the timer to be tried again, where any other `return` spends it.
    let table = "machine; error E; states A, B; A + after(1s) => match { if x() { CODE } 1 } { _ => B };";
    for (code, expected) in [("return Err(E)", None), ("bail!(E)", None), ("return Ok(())", Some("new after(1s)"))] {
        check(&table.replace("CODE", code), &[("can reach B;", expected)]);
    }
}

#[test]
fn an_attempt_that_is_not_run_counts_as_matched() {
    let table = "machine; states parallel P { L, R { A, B } }; L + Go => P; A + Go TEST => B; A + Go => defer;";
    check(&table.replace("TEST", "try x()"), &[("never B;", None), ("can reach B;", Some("new"))]);
    check(&table.replace("TEST", "if y() try x()"), &[("never B;", Some("new Go")), ("can reach B;", None)]);
}

#[test]
fn a_tick_is_one_call() {
    let table = "machine; states A, B, C; A + after(1s) => B; B + tick => C;";
    check(table, &[("never B;", None), ("never C;", Some("new after(1s)"))]);
    check("machine; states A, B, C; A + update raise Go; A + Go => B; A + after(1s) => C;", &[("never C;", None)]);
}

#[test]
fn timers_come_in_any_order_but_an_after_only_once() {
    check("machine; states A, B, C; A + after(1s) => B; A + after(2s) => C;", &[("never C;", Some("new after(2s)"))]);
    let table = "machine; states A, B; A + TIMER(1s) => match x() { 0 => stay, _ => B };";
    check(&table.replace("TIMER", "after"), &[("can reach B;", Some("new after(1s)"))]);
    check(&table.replace("TIMER", "every"), &[("can reach B;", None)]);
}

#[test]
fn a_saved_state_is_not_active_and_resuming_enters_it() {
    let table = "machine; states Play, Pause; Play + Key => push Pause; Pause + Key => pop;";
    check(table, &[("never Play & Pause;", None), ("never Play after Pause;", Some("new Key Key"))]);
}

#[test]
fn pop_and_history_go_back_only_to_where_the_run_has_been() {
    let table = "machine; states Game { Beach, Boat, Island }, Menu;
        Beach + Go => Boat; Boat + Go => Island; Game + Key => PAUSE; Menu + Key => RESUME;";
    for (pause, resume) in [("Menu", "history Game"), ("Menu", "deep history Game"), ("push Menu", "pop")] {
        let table = table.replace("PAUSE", pause).replace("RESUME", resume);
        check(&table, &[("never Island before Boat;", None), ("never Beach after Boat;", None)]);
    }
}

#[test]
fn guards_patterns_and_attempts_go_either_way() {
    for row in ["B1 + Go if true => B2;", "B1 + Go(0..) => B2;", "B1 + Go try go() => B2;"] {
        let table = "machine; events Go(u8); states parallel P { A { A1, A2 }, B { B1, B2 } }; A1 + Go => A2;";
        check(&format!("{table} {row}"), &[("never A2 & B1;", Some("new Go"))]);
        check(&format!("{table} B1 + Go(n) => B2;"), &[("never A2 & B1;", None)]);
    }
}

#[test]
fn an_error_skips_the_raises_of_its_action() {
    let table = "machine; error E; states A, B, C; A + Go => B do ACTION raise On; B + On => C;";
    check(&table.replace("ACTION", "act()?"), &[("never B;", Some("new Go"))]);
    check(&table.replace("ACTION", "bail!()"), &[("never B;", Some("new Go"))]);
    check(&table.replace("ACTION", "act()"), &[("never B;", None)]);
    check(
        "machine; error E; states A, B; A + enter do act()? raise On; A + On => B;",
        &[("never A;", Some("restart"))],
    );
}

#[test]
fn a_kept_event_can_expire_find_no_room_or_be_cleared() {
    let table = "#[fsm(defer = 1)] machine; states Start, A, B, C;
        Start + Go => A raise On; A + On => DEFER; A + Go => B; B + On => C;";
    let table = |defer| table.replace("DEFER", defer);
    check(&table("defer"), &[("never B;", Some("new Go clear_deferred Go"))]);
    check(&table("defer for 1s"), &[("never B;", Some("new Go tick Go"))]);
    check(&(table("defer") + "Start | A + Other => defer;"), &[("never B;", Some("new Other Go Go"))]);
}

#[test]
fn a_round_starts_again_once_a_kept_event_is_taken() {
    let table = "machine; states Start, Early, Ready, Between, End; Start + Go => Early raise A raise B raise On;
        Early + A | B => defer; Early + On => Ready; Ready + A => defer; Ready + B => Between; Between + A => End;";
    check(table, &[("never Between;", None)]);
}

#[test]
fn a_rough_proof_does_not_count_on_luck_with_a_stack() {
    let table = "states Start, Home, Trap, Help; Start + A => Home; Start + B => Trap;
        Home | Trap + Ask => push Help; Help + Back => pop; can reach Home; can reach Home | Trap;";
    let probes = fsm_compiler::probes(fsm_tests::compiled::lexed(table)).unwrap();
    assert_eq!(Vec::from_iter(probes.iter().map(|it| it.rough == fsm_compiler::Proof::Holds)), [false, true]);
}

#[test]
fn groups_and_alternatives_stand_for_any_of_their_states() {
    let table = "machine; states parallel P { Legs { Stand, Air { Jump, Fall } }, Gun { Ready, Hot } };
        tag Busy = Fall | Hot; Stand + Up => Jump; Jump + Up => Fall; Ready except Air + Fire => Hot;";
    check(
        table,
        &[
            ("never Air & Hot;", Some("new Fire Up")),
            ("never Hot after Air;", None),
            ("never Busy before Jump;", Some("new Fire")),
            ("never Jump | Fall & Stand;", None),
            ("never (Stand | Fall) & Hot", Some("new Fire")),
            ("never Jump before Air; can reach Busy;", None),
        ],
    );
}

#[test]
fn a_parts_rule_is_proved_in_each_host() {
    let part = "part Attack; states Windup, Strike, final Over; never Over before Strike;
        Windup + Go => Strike; Strike + Go => Over;\n---\n";
    let host = "machine; states Idle, Bite; use Attack as Bite; Idle + See => Bite; Bite + done => Idle;";
    assert_eq!(messages(&format!("{part}{host}")), [""; 0]);
    let found = messages(&format!("{part}{host} BiteWindup + Parry => BiteOver;"));
    assert!(found[0].starts_with("the rule `never BiteOver before BiteStrike` of the part `Attack`"), "{found:?}");
}

#[test]
fn what_is_switched_off_drops_out_of_a_rule() {
    let table = "machine; states A, B, #[cfg(false)] Off; A + Go => B;";
    let holding = ["#[cfg(false)] never B;", "never B & Off;", "never Off before A;", "never B after Off;"];
    holding.into_iter().for_each(|rule| check(table, &[(rule, None)]));
    check(table, &[("can reach A | Off;", Some("new Go")), ("#[cfg(true)] never B | Off;", Some("new Go"))]);
    for rule in ["can reach Off;", "never B before Off;"] {
        assert!(messages(&format!("{QUIET} {table} {rule}"))[0].starts_with("this rule asks for `Off`"));
    }
}

#[test]
fn regions_that_a_rule_does_not_depend_on_cost_nothing() {
    let table = format!("machine; {}", large::rings(40, false));
    check(&table, &[("never R0S2 before R0S1;", None), ("never R0S1 & R9S2;", Some("new E0 E9 E9"))]);
    let deferring = table + "R0S1 + Go => defer; R0S2 + Go => R0S3;";
    check(&deferring, &[("never R0S3 before R0S1; can reach R0S1;", None)]);
}

#[test]
fn stacks_and_kept_events_that_are_too_many_to_list_are_proved_roughly() {
    let (screens, rows) =
        (each(6, ", ", |it| format!("M{it}")), each(6, " ", |it| format!("* + Open{it} => push M{it};")));
    check(
        &format!("machine; states Play, {screens}; {rows} * + Back => pop;"),
        &[("can reach Play; can reach M3;", None)],
    );
    let rows = each(6, " ", |it| format!("Dial + E{it} => defer; Up + E{it} => Up;"));
    let table = format!("machine; states Down, Dial, Up; Down + Go => Dial; Dial + Go => Up; Up + Go => Down; {rows}");
    check(&table, &[("can reach Down; never Up before Dial;", None)]);
}

#[test]
#[ignore = "slow, so CI runs it"]
fn a_rule_that_is_too_large_is_refused_unless_a_short_run_breaks_it() {
    // The budget may never fall.
    check(&format!("machine; {}", large::rings(7, true)), &[("can reach End;", None)]);
    let table = format!("machine; {}", large::rings(12, true));
    let found = messages(&format!("{table} can reach End; can reach End | R0S1;"));
    assert!(
        matches!(&found[..], [only] if only.contains("too large to decide") && only.contains("`R11`")),
        "{found:?}"
    );
    check(&table, &[("never R0S1 & R9S2;", Some("new E0 E9 E9"))]);

    let (screens, rows) =
        (each(6, ", ", |it| format!("M{it}")), each(6, " ", |it| format!("* + Open{it} => push M{it};")));
    let menu = format!("machine; states Play, {screens}; {rows} * except M4 + Back => pop;");
    assert!(breach(&menu, "can reach Play;").unwrap().ends_with("Open4"));
}

/// Each missing pair, as `State+Event`.
fn gaps(table: &str) -> String {
    let found = messages(&format!("{QUIET} {table}")).concat().replace(['`', ','], "");
    let lines = found.lines().filter_map(|line| line.trim().split_once(" is missing in "));
    let pairs = lines.flat_map(|(event, states)| states.split(' ').map(move |state| format!("{state}+{event}")));
    Vec::from_iter(pairs).join(" ")
}

#[test]
fn exhaustive_needs_a_row_that_always_matches() {
    let table = "#[fsm(exhaustive)] machine; events Go(u8); states A, B, final End; A + Go => push B;";
    for (rows, expected) in [
        ("", "B+Go"),
        ("B + Go if x() => End;", "B+Go"),
        ("B + Go try x() => End;", "B+Go"),
        ("B + Go(1) => End;", "B+Go"),
        ("* except B + Go => End;", "B+Go"),
        ("B + Go(n) => End;", ""),
        ("B + Go => reject;", ""),
        ("B + * => defer;", ""),
        ("* except A + * => End;", ""),
        // Only a `push` leads to `B`, and there is always room for that.
        ("B + Go => pop;", ""),
        ("B + Go => pop; A + after(1s) => B;", "B+Go"),
        ("B + Go => push A;", "A+Go B+Go"),
    ] {
        assert_eq!(gaps(&format!("{table} {rows}")), expected, "{rows}");
    }
}

#[test]
fn exhaustive_can_be_asked_of_one_state_or_one_event() {
    assert_eq!(gaps("machine; states A, #[fsm(exhaustive)] P { B, C }; A + Go => B; B + On => C;"), "B+Go C+Go C+On");
    let table = "machine; events Go, #[fsm(exhaustive)] Stop; states A, B; A + Stop => B;";
    assert_eq!(gaps(&format!("{table} * + * => reject;")), "B+Stop");
    assert_eq!(gaps(&format!("{table} B + * => reject; * + Stop => A;")), "B+Stop");
    assert_eq!(gaps(&format!("{table} * + Stop => reject;")), "");
}

#[test]
fn a_row_in_another_region_counts_if_it_always_matches() {
    let table = "#[fsm(exhaustive)] machine; states parallel P { Legs { Stand, Air }, Gun { Ready, Hot } };";
    assert_eq!(gaps(&format!("{table} Ready + Fire => Hot;")), "Hot+Fire");
    assert_eq!(gaps(&format!("{table} Ready + Fire => Hot; Hot + Fire => reject;")), "");
    assert_eq!(gaps(&format!("{table} Gun except Air + Fire => Hot; Air + Fire => reject;")), "");
}

#[test]
fn the_rows_that_exhaustive_suggests_do_cover() {
    let table = "#[fsm(exhaustive)] machine; states A, P { B, C }; A + Go => B; B + On => C; C + On => A;";
    let found = messages(table).concat();
    for rows in [&["P + Go => reject;", "A + On => reject;"][..], &["* + * => reject;"]] {
        assert!(found.contains(&format!("`{}`", rows[0])), "{found}");
        assert_eq!(messages(&format!("{table} {}", rows.concat())), [""; 0]);
    }
}

/// `ui` holds the real compiler to that message.
#[test]
fn the_readme_shows_the_error_that_its_rule_gets() {
    let read = |path: &str| std::fs::read_to_string(repository().join(path)).unwrap();
    let (readme, case) = (read("README.md"), "cases/rules/order_ships_unpaid");
    let block = |language: &str| readme.split(&format!("```{language}\n")).nth(1).unwrap().split("```").next().unwrap();
    assert!(read(&format!("tests/ui/{case}.rs")).starts_with(block("rust,compile_fail")));
    assert_eq!(block("text"), read(&format!("tests/ui/{case}.stderr")).replace(case, "src/main"));
}

#[test]
fn so_does_the_manual() {
    let page = std::fs::read_to_string(repository().join("docs/rules.md")).unwrap();
    let between = |start: &str, end: &str| page.split_once(start).unwrap().1.split_once(end).unwrap().0;
    let message = messages(&between("fsm! {", "\n}").replace(" raise Stun", "")).remove(0).replace('\n', "\n       ");
    assert!(format!("error: {message}").starts_with(between("```text\n", "\n```")), "{message}");
}

#[test]
fn rules_are_in_the_docs_and_the_table() {
    let table =
        "#[fsm(exhaustive)] machine; states A, B; * + Go => B; /** <b>Why</b> */ never A after B; can reach A | B";
    let docs = fsm_tests::compiled::expand_for_rustdoc(table).tokens.to_string();
    assert!(docs.contains("# Rules") && docs.contains("Every event has a row in every state."));
    let (table, plain) = (fsm_tests::table_of(table), fsm_tests::table_of("states A; A + Go => A;"));
    assert_eq!(format!("{:?}", Vec::from_iter(table.rules())), "[never A after B, can reach A | B]");
    assert_eq!((table.rules().next().unwrap().doc().trim(), plain.rules().len()), ("<b>Why</b>", 0));
    assert!(table.markdown().to_string().contains("| can reach A \\| B |"));
}
