//! Whatever is typed, the macro gives an expansion or an error at a token, and never panics.

use fastrand::Rng;
use fsm_compiler::Reader;
use fsm_tests::compiled::lexed;
use fsm_tests::program::{DIVIDER, Program};
use fsm_tests::samples;
use proc_macro2::{Group, TokenStream, TokenTree};

/// Returns whether the table has a meaning. It stays tokens, since the text of a mutant need not lex.
fn check(table: TokenStream) -> bool {
    check_in(&mut Program::default(), Reader::Compiler, table)
}

fn check_in(program: &mut Program, reader: Reader, table: TokenStream) -> bool {
    let expansion = program.add(reader, table.clone());
    for report in &expansion.reports {
        assert!(report.is_at_a_token || report.message.contains("declares no states"), "{report:?} in\n{table}");
    }
    assert!(!expansion.tokens.is_empty(), "{table}");
    expansion.reports.iter().all(|report| report.lint.is_some())
}

/// Drops, repeats or swaps one token, at any depth.
fn mutated(stream: TokenStream, rng: &mut Rng) -> TokenStream {
    let mut tokens: Vec<TokenTree> = stream.into_iter().collect();
    if tokens.is_empty() {
        return TokenStream::new();
    }
    let (at, other) = (rng.usize(..tokens.len()), rng.usize(..tokens.len()));
    match (&tokens[at], rng.u8(..6)) {
        (TokenTree::Group(group), 1..) => {
            let mut changed = Group::new(group.delimiter(), mutated(group.stream(), rng));
            changed.set_span(group.span());
            tokens[at] = changed.into();
        }
        (_, 0 | 1) => _ = tokens.remove(at),
        (_, 2) => tokens.insert(at, tokens[at].clone()),
        (_, 3) => tokens[at] = tokens[other].clone(),
        (_, 4) => tokens.swap(at, at.saturating_sub(1)),
        _ => tokens.swap(at, other),
    }
    tokens.into_iter().collect()
}

#[test]
fn a_few_mutants() {
    mutants(1, 8);
}

#[test]
#[ignore = "slow, so CI runs it"]
fn many_mutants() {
    mutants(2, 60);
}

fn mutants(seed: u64, for_each_table: usize) {
    let (rng, mut accepted, mut refused) = (&mut Rng::with_seed(seed), 0, 0);
    let generated = (0..10).map(|seed| fsm_reference::generate(seed).text("serde, trace", seed % 2 == 0));
    for table in samples::ALL.into_iter().map(|(_, table)| table.to_owned()).chain(generated) {
        for _ in 0..for_each_table {
            let mutant = (0..rng.u8(1..4)).fold(lexed(&table), |tokens, _| mutated(tokens, rng));
            *if check(mutant) { &mut accepted } else { &mut refused } += 1;
        }
    }
    // Mutants that were all refused would try nothing past the parser.
    let all = (samples::ALL.len() + 10) * for_each_table;
    assert!(accepted + refused == all && accepted > all / 30 && refused > all / 2, "{accepted} of {all} accepted");
}

#[test]
fn a_few_mutants_of_parts_and_hosts() {
    mutants_of_parts(1, 40);
}

#[test]
#[ignore = "slow, so CI runs it"]
fn many_mutants_of_parts_and_hosts() {
    mutants_of_parts(2, 600);
}

/// Each program has one damaged table. Those after it get it as their part.
fn mutants_of_parts(seed: u64, count: usize) {
    let (rng, tables) = (&mut Rng::with_seed(seed), Vec::from_iter(samples::PARTS.split(DIVIDER)));
    let accepted = (0..count).filter(|round| {
        let (program, damaged) = (&mut Program::default(), rng.usize(..tables.len()));
        let reader = if round % 4 == 0 { Reader::Rustdoc } else { Reader::Compiler };
        let verdicts = tables.iter().enumerate().map(|(index, table)| {
            let changes = if index == damaged { rng.u8(1..3) } else { 0 };
            check_in(program, reader, (0..changes).fold(lexed(table), |tokens, _| mutated(tokens, rng)))
        });
        !Vec::from_iter(verdicts).contains(&false)
    });
    let accepted = accepted.count();
    assert!(accepted > count / 50 && accepted < count / 2, "{accepted} of {count} accepted");
}

#[test]
fn every_prefix() {
    for table in [samples::MOST_AT_ONCE, samples::CONNECTION] {
        let tokens: Vec<TokenTree> = lexed(table).into_iter().collect();
        let accepted: Vec<bool> =
            (0..=tokens.len()).map(|end| check(tokens[..end].iter().cloned().collect())).collect();
        assert!(!accepted[0] && accepted[tokens.len()]);
    }
}

#[test]
fn half_typed_code_reaches_the_expansion_with_its_variables_bound() {
    for row in
        ["A + Go if body. => B;", "A + Go => B do body.;", "A + Go => B(body.);", "A + Go => B do body.\nB + Go => A;"]
    {
        let table = format!("machine(body: &mut Body); states A, B(n: u8 = 0); {row}");
        let tokens = fsm_tests::compiled::expand(&table).tokens.to_string();
        assert!(tokens.contains("let body =") && tokens.replace(' ', "").contains("body.;"), "{row}");
    }
}

/// rust-analyzer completes nothing otherwise.
#[test]
fn typing_moves_nothing_that_comes_before_the_cursor() {
    for row in ["A + Go if body.§ => B", "A + Go => B do body.§", "A + Go => B(body.§)", "A + after(body.§) => B"] {
        let [plain, marked] = ["", "marker"].map(|typed| {
            let row = row.replace('§', typed);
            let table =
                format!("#[fsm(serde, inspect)] machine(body: &Body); states A, B(n: u8 = 0); {row}; B + Go => A");
            fsm_tests::compiled::expand(&table).tokens.to_string().replace(' ', "")
        });
        let (before, _) = marked.split_once("marker").unwrap();
        assert!(plain.starts_with(before), "{row}");
    }
}

#[test]
fn an_untidy_table_means_the_same_as_a_tidy_one() {
    let expanded = |table| fsm_tests::compiled::expand(table).tokens.to_string();
    let untidy = "states:{站立,/* then */Run,},\r\n// rows\r\n站立+Go=>Run;;\r\n\tRun\r\n+ after(1s)=>站立";
    assert_eq!(expanded(untidy), expanded("states 站立, Run; 站立 + Go => Run; Run + after(1s) => 站立;"));
}

#[test]
fn correct_code_that_looks_like_a_mistake_gets_no_finding() {
    for action in [
        "n += 1 raise Told(n)",
        "{ n += 1; log(n) }",
        "*n += 1",
        "{ let mut n = 0; n += 1 }",
        "{ let parse = || Some(text.parse::<u8>().ok()? + 1); parse(); }",
        "tracing::info!(?n)",
        "for dt in steps() { dt.run() }",
        "spawn(|dt| dt.run())",
        "clock().dt.run()",
        "if let Some(dt) = last() && dt.is_zero() { run() }",
        "{ fn twice(n: Option<u8>) -> Option<u8> { Some(n? * 2) } twice(None); }",
    ] {
        let table = format!("states A(n: u8 = 0), B; events Go, Told(u8); B + Told => A; A + Go => B do {action};");
        assert_eq!(crate::messages(&table), [""; 0], "{action}");
    }
}
