//! Each place of a table that takes an expression, a pattern or a type. `§` stands for the piece.

use fsm_compiler::rust::Code;
use fsm_compiler::syntax::{Row, Table, Target, Trigger};
use fsm_tests::compiled::lexed;

use quote::ToTokens;

use super::answers::{Answers, has_the_same_tokens, tidy_text};

/// A line, and the way to the piece once it is parsed.
type Place<T> = (&'static str, fn(&Table) -> Option<&T>);
type Checks = Vec<Result<(), String>>;

fn row(table: &Table) -> Option<&Row> {
    table.rows.first()
}

fn argument(table: &Table, index: usize) -> Option<&Code> {
    row(table)?.target.jumps()[0].destination()?.arguments.get(index)
}

const EXPRESSIONS: [Place<Code>; 19] = [
    ("A + Go if § try x => B;", |table| row(table)?.guard.as_ref()),
    ("A + Go try § => B;", |table| row(table)?.attempt.as_ref()),
    ("A + * if x try § raise Go;", |table| row(table)?.attempt.as_ref()),
    ("A + Go try §;", |table| row(table)?.attempt.as_ref()),
    ("A + Go => reject(§);", |table| row(table)?.target.jumps()[0].code().next()),
    ("A + Go if § => B;", |table| row(table)?.guard.as_ref()),
    ("A + Go if § do x;", |table| row(table)?.guard.as_ref()),
    ("A + Go if § raise Go;", |table| row(table)?.guard.as_ref()),
    ("A + Go if §;", |table| row(table)?.guard.as_ref()),
    ("A + Go => B(§, 1);", |table| argument(table, 0)),
    ("A + Go => push B(1, §);", |table| argument(table, 1)),
    ("A + Go => B do §;", |table| row(table)?.effect.action.as_ref()),
    ("A + enter do § raise Go;", |table| row(table)?.effect.action.as_ref()),
    ("A + Go => match x { y if § => B, _ => stay };", |table| row(table)?.target.arms().first()?.guard.as_ref()),
    ("A + Go => match x { y => B do §, _ => stay };", |table| {
        row(table)?.target.arms().first()?.effect.action.as_ref()
    }),
    ("A + Go => match x { y => B(§), _ => stay };", |table| argument(table, 0)),
    ("states A(a: T = §, b: T);", |table| table.states.as_ref()?.items[0].data[0].default.as_ref()),
    ("events A = §, B;", |table| table.events.as_ref()?.items[0].discriminant.as_ref()),
    ("A + Go => match § { _ => B } do x;", |table| match &row(table)?.target {
        Target::Match { scrutinee, .. } => Some(scrutinee),
        Target::Plain(_) => None,
    }),
];

const TIMES: [Place<Code>; 4] = [
    ("A + after(§) => B;", time),
    ("A + every(§ ticks) => B;", time),
    ("A + Go => defer for §;", time),
    ("A + Go => defer for § ticks;", time),
];

fn time(table: &Table) -> Option<&Code> {
    if let Trigger::Timer(timer) = &row(table)?.trigger {
        timer.delay.code()
    } else {
        row(table)?.target.jumps()[0].code().next()
    }
}

/// The answers for a piece in `line`, unless the table has a finding or its next row is not read as one.
fn read<T>(
    (line, find): Place<T>,
    piece: &str,
    answer: fn(&T) -> (Answers, &str),
) -> Result<(Answers, String), String> {
    let mut findings = fsm_compiler::Findings::default();
    let table =
        fsm_compiler::syntax::parse(lexed(&format!("{} * + Last => A", line.replace('§', piece))), &mut findings);
    let is_whole = findings.list.is_empty() && table.rows.last().is_some_and(|row| row.written.trigger == "Last");
    let (answers, text) = find(&table).filter(|_| is_whole).map(answer).ok_or_else(|| {
        format!("{piece}\nin {line}\nis refused: {:?}", findings.list.first().map(|finding| &finding.message))
    })?;
    Ok((answers, text.to_owned()))
}

fn compare<T>(
    place: Place<T>,
    piece: &str,
    answer: fn(&T) -> (Answers, &str),
    expected: &Answers,
    tidy: Option<&str>,
) -> Result<(), String> {
    let (answers, text) = read(place, piece, answer)?;
    if answers != *expected {
        let [ours, syns] =
            [&answers, expected].map(|it| (it.tokens.len(), &it.names, &it.free, it.awaits, it.can_fail, it.returns));
        return Err(format!("{piece}\nin {}\nours  {ours:?}\nsyn's {syns:?}", place.0));
    }
    let is_tidy = tidy.is_none_or(|tidy| tidy == text);
    if is_tidy && has_the_same_tokens(&text, piece) {
        Ok(())
    } else {
        Err(format!("{}\nis shown as\n{text}", tidy.unwrap_or(piece)))
    }
}

pub fn expression(expression: &syn::Expr, piece: &str) -> Checks {
    let (expected, tidy) = (Answers::of_syn_expression(expression), tidy_text("const _: () = ", piece, ";"));
    let can_be_matched = syn::parse_str::<syn::Expr>(&format!("match {piece} {{}}")).is_ok();
    // A time has its own reading of a literal, and a count has to end in an operand.
    let is_number = matches!(expression, syn::Expr::Lit(_))
        || matches!(expression, syn::Expr::Unary(it) if matches!(*it.expr, syn::Expr::Lit(_)));
    let can_be_a_time = !is_number && syn::parse_str::<syn::Expr>(&format!("{piece} ticks")).is_err();
    // `B(n = 1)` is refused as a named argument.
    let is_named = matches!(expression, syn::Expr::Assign(it) if it.left.to_token_stream().into_iter().count() == 1);
    let is_legal = |line: &str| (can_be_matched || !line.contains("match §")) && !(is_named && line.contains("B("));
    let places = EXPRESSIONS.into_iter().filter(|(line, _)| is_legal(line));
    let places = places.chain(TIMES.into_iter().filter(|_| can_be_a_time));
    let mut checks: Checks = places
        .map(|it| compare(it, piece, |code| (Answers::of_code(code), &code.text), &expected, tidy.as_deref()))
        .collect();
    // A link of a chain ends at `&&`, unless that belongs to a closure or the like.
    let joined = syn::parse_str(&format!("{piece} && z"));
    let can_be_joined = matches!(joined, Ok(syn::Expr::Binary(it)) if matches!(it.op, syn::BinOp::And(_)));
    if can_be_matched && can_be_joined && is_operand_of_and(expression) {
        let linked: Place<Code> =
            ("A + Go try let x = § && z => B;", |table| Some(&row(table)?.chains.attempt.first()?.value));
        checks.push(compare(linked, piece, |code| (Answers::of_code(code), &code.text), &expected, tidy.as_deref()));
    }
    if let Ok(call) = syn::parse_str::<syn::Expr>(&format!("({piece}, 1)")) {
        let raised: Place<Code> =
            ("A + Go raise Hit§ raise Go;", |table| row(table)?.effect.raises.first()?.payload.as_ref());
        let expected = Answers::of_syn_expression(&call);
        checks.push(compare(
            raised,
            &format!("({piece}, 1)"),
            |code| (Answers::of_code(code), &code.text),
            &expected,
            None,
        ));
    }
    checks
}

fn is_operand_of_and(expression: &syn::Expr) -> bool {
    !matches!(expression, syn::Expr::Binary(it) if matches!(it.op, syn::BinOp::And(_)))
}

pub fn pattern(pattern: &syn::Pat, piece: &str) -> Checks {
    use fsm_compiler::rust::Pattern;
    fn answer(pattern: &Pattern) -> (Answers, &str) {
        (Answers::of_pattern(pattern), &pattern.text)
    }
    fn arm(table: &Table) -> Option<&Pattern> {
        Some(&row(table)?.target.arms().first()?.pattern)
    }
    fn payload(table: &Table) -> Option<&Pattern> {
        if let Trigger::Events(events) = &row(table)?.trigger { events[0].payload.as_ref() } else { None }
    }
    let (expected, tidy) = (Answers::of_syn_pattern(pattern), tidy_text("fn f((", piece, ", _): T) {}"));
    let arms = ["A + Go => match x { § => B, _ => stay };", "A + Go => match x { § if y => B };"];
    let mut checks: Checks =
        arms.into_iter().map(|line| compare((line, arm), piece, answer, &expected, tidy.as_deref())).collect();
    for brackets in [format!("({piece}, _)"), format!("{{ field: {piece}, .. }}")] {
        let whole = syn::parse::Parser::parse_str(syn::Pat::parse_single, &format!("Go {brackets}")).unwrap();
        let mut expected = Answers::of_syn_pattern(&whole);
        expected.tokens.remove(0);
        checks.push(compare(("A + Go § | Other => B;", payload), &brackets, answer, &expected, None));
    }
    let bound: Place<Pattern> =
        ("A + Go if x && let § = y && z => B;", |table| row(table)?.chains.guard.get(1)?.pattern.as_ref());
    checks.push(compare(bound, piece, answer, &expected, tidy.as_deref()));
    if matches!(pattern, syn::Pat::Ident(it) if it.subpat.is_none()) {
        let dt: Place<Pattern> = ("A + update(§) do x;", |table| match &row(table)?.trigger {
            Trigger::Update(dt) => dt.as_ref(),
            _ => None,
        });
        checks.push(compare(dt, piece, answer, &expected, tidy.as_deref()));
    }
    checks
}

pub fn ty(ty: &syn::Type, piece: &str) -> Checks {
    let places: [Place<fsm_compiler::rust::Type>; 5] = [
        ("error §;", |table| table.machine.error.as_ref()),
        ("machine M(a: §, b: T);", |table| Some(&table.machine.parameters.first()?.ty)),
        ("states A(a: § = 1, b: T);", |table| Some(&table.states.as_ref()?.items[0].data[0].ty)),
        ("events A(§, T);", |table| Some(&table.events.as_ref()?.items[0].payload.as_ref()?.fields[0].ty)),
        ("events A { a: § };", |table| Some(&table.events.as_ref()?.items[0].payload.as_ref()?.fields[0].ty)),
    ];
    let (expected, tidy) = (Answers::of_syn_type(ty), tidy_text("type T = ", piece, ";"));
    let is_no_error = matches!(piece.split(' ').next(), Some("dyn" | "impl" | "str"));
    // `docs/limits.md` has a limit on the tokens in a type.
    let places = places.into_iter().skip(is_no_error.into()).filter(|_| expected.tokens.len() <= 500);
    places.map(|it| compare(it, piece, |ty| (Answers::of_type(ty), &ty.text), &expected, tidy.as_deref())).collect()
}
