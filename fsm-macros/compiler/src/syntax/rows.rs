//! `Source + Trigger [if guard] [try attempt] [=> Target] [do action] [raise Event]… ;`

use proc_macro2::{Delimiter, Ident, TokenTree};

use super::attributes::Attributes;
use super::boundaries::{INITIAL_STATE, STRAY_STATEMENT, arrow, end_line, starts_item};
use super::cursor::Cursor;
use super::forms;
use super::origin::Origin;
use super::table::{Chains, EventPattern, Hook, Jump, Row, Source, Target, Trigger, Written};
use super::wording::{Plain, Wording};
use super::{targets, time};
use crate::findings::{Finding, Findings, Result};
use crate::lean::Lean;
use crate::ordered::Set;
use crate::rust::tokens::{self, is_char};
use crate::rust::{Pattern, chain, chain_of_attempt};
use crate::spelling;

const FORM: &str = "a row reads `Source + Event if guard try attempt => Target do action raise Event;`";

pub fn parse(cursor: &mut Cursor, attributes: Attributes, findings: &mut Findings) -> Result<Row> {
    let attributes = attributes.only(&["allow", "warn", "deny"], "a row", findings);
    let start = cursor.mark();
    let source = source(cursor, findings)?;
    let source_text = source_text(&source);
    if cursor.eat_punct("+").is_none() {
        let lacks_trigger =
            cursor.sees_punct("=>") || cursor.sees_punct("->") || cursor.sees_word("if") || cursor.sees_word("try");
        let help = if lacks_trigger {
            format!(
                "every row needs a trigger, as in `{source_text} + Go`; \
                 `{source_text} + done` is tried on entry, and `{source_text} + tick` on each tick"
            )
        } else if let Some(word) = cursor.peek_word().filter(|_| source.wildcard.is_some()) {
            if spelling::is_reserved(&word) {
                STRAY_STATEMENT.to_owned()
            } else {
                format!("`*` means any state, as in `* + Go`; it marks no initial state, since {INITIAL_STATE}")
            }
        } else {
            FORM.to_owned()
        };
        return Err(cursor.expected("`+`").help(help));
    }

    let trigger_start = cursor.mark();
    let trigger = trigger(cursor, findings)?;
    let (head, trigger_place) = (cursor.place_since(start), cursor.place_since(trigger_start));
    let any_event = matches!(&trigger, Trigger::Events(events) if events.is_empty()).then_some(trigger_place.start);
    let trigger_text = if any_event.is_some() { "*".to_owned() } else { trigger_text(&trigger) };
    let (guard, attempt) = (targets::condition(cursor, "if")?, targets::condition(cursor, "try")?);
    let chains = Chains {
        guard: guard.as_ref().map_or(Ok(Vec::new()), chain)?,
        attempt: attempt.as_ref().map_or(Ok(Vec::new()), chain_of_attempt)?,
    };

    let has_target = arrow(cursor, findings);
    let target_start = cursor.mark();
    let target = if has_target { targets::parse(cursor, findings)? } else { Target::Plain(Jump::Stay) };
    let target_place = if has_target { cursor.place_since(target_start) } else { trigger_place };
    let target_text = if has_target { Plain.target(&target) } else { String::new() };
    let effect = targets::effect(cursor)?;

    let tokens = cursor.since(start).iter().cloned().gather();
    let expected = match (has_target, effect.action.is_some() || !effect.raises.is_empty()) {
        (_, true) => "`;`",
        (true, false) => "`do`, `raise` or `;`",
        (false, false) => "`=>`, `do`, `raise` or `;`",
    };

    let written = Written {
        named: source,
        any_event,
        source: source_text,
        trigger: trigger_text,
        target: target_text,
        head,
        trigger_place,
        target_place,
        tokens,
    };
    let mut row =
        Row { attributes, trigger, guard, attempt, chains, target, effect, written, origin: Origin::default() };
    forms::check(&row)?;
    end_line(cursor, expected, findings).map_err(|finding| finding.help(misplaced(cursor, has_target)))?;
    settle_bindings(&mut row);
    Ok(row)
}

/// Advice for a token that stands where a row should have ended.
fn misplaced(cursor: &mut Cursor, has_target: bool) -> &'static str {
    if cursor.sees_word("if")
        || cursor.sees_word("when")
        || cursor.sees_word("where")
        || tokens::group(cursor.peek(), Delimiter::Bracket).is_some()
    {
        "a guard follows the trigger, as in `Idle + Go if ready => Run;`"
    } else if cursor.sees_word("try") {
        "a row has one `try`, between its guard and its target, as in `Idle + Go if ready try start() => Run;`"
    } else if cursor.sees_word("else") {
        "write a second row for the same event below this one; the first row that matches wins"
    } else if cursor.sees_word("except") {
        "`except` follows the source, as in `* except Dead + Hit => Hurt;`"
    } else if cursor.sees_word("do") {
        "a row has one `do`, before any `raise`; for several statements, write `do { first(); second(); }`"
    } else if cursor.sees_punct("=>") && has_target {
        "a row has one target; if a new row starts before this, the `;` is missing"
    } else if cursor.sees_punct("=>") {
        "the target comes before `do` and `raise`, as in `Idle + Go => Run do start();`"
    } else if cursor.sees_punct("|") && has_target {
        "a row has one target; to choose at run time, write `=> match … { … => A, … => B }`"
    } else if cursor.sees_punct(",") {
        "for several statements, write `do { first(); second(); }`; for several events, `raise A raise B`"
    } else if cursor.sees_punct("/") || tokens::group(cursor.peek(), Delimiter::Brace).is_some() {
        "an action follows `do`, as in `Idle + Go => Run do start();`"
    } else {
        FORM
    }
}

impl Row {
    /// Writes its texts again, after a change to the names in it.
    pub fn reword(&mut self) {
        let written = &mut self.written;
        written.source = source_text(&written.named);
        if written.any_event.is_none() {
            written.trigger = trigger_text(&self.trigger);
        }
        if !written.target.is_empty() {
            written.target = Plain.target(&self.target);
        }
    }
}

fn source_text(source: &Source) -> String {
    let joined = |names: &[Ident]| names.iter().map(Ident::to_string).gather::<Vec<_>>().join(" | ");
    let named = if source.names.is_empty() { "*".to_owned() } else { joined(&source.names) };
    if source.except.is_empty() { named } else { format!("{named} except {}", joined(&source.except)) }
}

fn trigger_text(trigger: &Trigger<Ident>) -> String {
    let with_pattern = |word: &str, pattern: &Option<Pattern>| {
        pattern.as_ref().map_or(word.to_owned(), |pattern| format!("{word}({})", pattern.text))
    };
    match trigger {
        Trigger::Events(events) => Wording::<Ident, _>::events(&Plain, events),
        Trigger::Timer(timer) => timer.text.clone(),
        Trigger::Tick(dt) => with_pattern("tick", dt),
        Trigger::Done => "done".to_owned(),
        Trigger::Hooks(hooks) => hooks.iter().map(|hook| hook.name()).gather::<Vec<_>>().join(" | "),
        Trigger::Update(dt) => with_pattern("update", dt),
        Trigger::Transition(seen) => with_pattern("transition", seen),
    }
}

fn source(cursor: &mut Cursor, findings: &mut Findings) -> Result<Source> {
    let mut wildcard = cursor.eat_punct("*").map(|place| place.start);
    if wildcard.is_none() && cursor.sees_word("_") {
        findings.add(cursor.expected("a state or `*`").help("`*` means any state"));
        wildcard = cursor.eat_word("_");
    }
    if wildcard.is_none() && ["do", "raise", "if", "try", "else"].iter().any(|word| cursor.sees_word(word)) {
        return Err(cursor.expected("a row").help("if this belongs to the row above, remove the `;` before it"));
    }
    let names = if wildcard.is_some() { Vec::new() } else { state_names(cursor, false, findings)? };
    let except = cursor.eat_word("except").map_or(Ok(Vec::new()), |_| state_names(cursor, false, findings))?;
    if let Some(group) = cursor.eat_payload() {
        let finding = Finding::new(group.span(), "a source takes no pattern");
        return Err(finding.help("remove it; the state's data is in scope by its declared name, as in `if *hp > 0`"));
    }
    Ok(Source { wildcard, names, except })
}

/// `A | B`.
pub fn state_names(cursor: &mut Cursor, ends_line: bool, findings: &mut Findings) -> Result<Vec<Ident>> {
    cursor.eat_punct("|");
    let mut names = vec![cursor.name("a state")?];
    while alternative(cursor, ends_line, findings) {
        names.push(cursor.name("a state")?);
    }
    Ok(names)
}

/// Reads the `|` between alternatives, or what was typed for it. Where the line may end, a `,`
/// before the next row is left alone, since it stands for a `;`.
fn alternative(cursor: &mut Cursor, may_end_line: bool, findings: &mut Findings) -> bool {
    let sees_comma =
        cursor.sees_punct(",") && cursor.rest().len() > 1 && !(may_end_line && starts_item(&cursor.rest()[1..]));
    if !sees_comma && !cursor.sees_punct("||") {
        return cursor.eat_punct("|").is_some();
    }
    findings.add(cursor.expected("`|`").help("alternatives are written `A | B`"));
    cursor.take(if sees_comma { 1 } else { 2 });
    true
}

fn trigger(cursor: &mut Cursor, findings: &mut Findings) -> Result<Trigger<Ident>> {
    let first = cursor.mark();
    let mut trigger = single_trigger(cursor)?;
    while alternative(cursor, true, findings) {
        let start = cursor.mark();
        match (&mut trigger, single_trigger(cursor)?) {
            (Trigger::Events(events), Trigger::Events(more)) if events.is_empty() || more.is_empty() => {
                return Err(Finding::new(cursor.place_since(first), "`*` stands for every event already")
                    .help("write just `*`; to treat an event apart, give it a row above this one"));
            }
            (Trigger::Events(events), Trigger::Events(more)) => events.extend(more),
            (Trigger::Hooks(hooks), Trigger::Hooks(more)) => {
                hooks.retain(|hook| !more.contains(hook));
                hooks.extend(more);
            }
            _ => {
                let finding = Finding::new(cursor.place_since(start), "these triggers cannot share a row");
                return Err(finding.help(
                    "`|` joins events, or `enter`, `exit`, `suspend` and `resume`; give this one a row of its own",
                ));
            }
        }
    }
    Ok(trigger)
}

fn single_trigger(cursor: &mut Cursor) -> Result<Trigger<Ident>> {
    if cursor.sees_word("_") {
        return Err(cursor.expected("an event or `*`").help("`*` means any event"));
    }
    if cursor.eat_punct("*").is_some() {
        if cursor.sees_word("except") || cursor.eat_payload().is_some() {
            let span = if cursor.sees_word("except") { cursor.span() } else { cursor.previous_span() };
            return Err(Finding::new(span, "the trigger `*` stands alone")
                .help("to treat an event apart, or to see its payload, give it a row above this one"));
        }
        return Ok(Trigger::Events(Vec::new()));
    }
    let name = cursor.name("an event")?;
    let word = spelling::text(&name);
    let hook = Hook::ALL.into_iter().find(|hook| hook.name() == word);
    let trigger = match (word.as_str(), hook) {
        ("after" | "every", _) => {
            let argument = cursor.eat_group(Delimiter::Parenthesis).ok_or_else(|| {
                cursor.expected("`(`").help(format!("write the time in brackets, as in `{word}(2s)`"))
            })?;
            return Ok(Trigger::Timer(time::parse(word == "every", &argument)?));
        }
        ("update", _) => return name_in_brackets(cursor, &word, "the tick's `Duration`", "dt").map(Trigger::Update),
        ("tick", _) => return name_in_brackets(cursor, &word, "the tick's `Duration`", "dt").map(Trigger::Tick),
        ("transition", _) => return name_in_brackets(cursor, &word, "the `Transition`", "t").map(Trigger::Transition),
        ("done", _) => Trigger::Done,
        (_, Some(hook)) => Trigger::Hooks(vec![hook]),
        _ => {
            let payload = cursor.eat_payload().map(Pattern::fields);
            return Ok(Trigger::Events(vec![EventPattern { event: name, payload }]));
        }
    };
    match cursor.eat_group(Delimiter::Parenthesis) {
        None => Ok(trigger),
        Some(group) => {
            Err(Finding::new(group.span(), format!("`{word}` takes no argument")).help("remove the brackets"))
        }
    }
}

/// What may follow `word`, to name `what` it is given.
fn name_in_brackets(cursor: &mut Cursor, word: &str, what: &str, example: &str) -> Result<Option<Pattern>> {
    let inside = cursor.eat_group(Delimiter::Parenthesis).map(|group| tokens::list(group.stream())).unwrap_or_default();
    match &tokens::split_at_commas(&inside).gather::<Vec<_>>()[..] {
        [] => Ok(None),
        [pattern]
            if !pattern.iter().any(|token| is_char(Some(token), ':'))
                && !matches!(pattern[0], TokenTree::Literal(_)) =>
        {
            Ok(Some(Pattern::new(pattern.to_vec())))
        }
        _ => Err(Finding::new(cursor.previous_span(), format!("`{word}` takes just a name for {what}"))
            .help(format!("write `{word}({example})`"))),
    }
}

fn settle_bindings(row: &mut Row) {
    let mut patterns: Vec<&mut Pattern> = match &mut row.trigger {
        Trigger::Events(events) => events.iter_mut().filter_map(|event| event.payload.as_mut()).gather(),
        Trigger::Tick(it) | Trigger::Update(it) | Trigger::Transition(it) => it.iter_mut().gather(),
        Trigger::Timer(_) | Trigger::Done | Trigger::Hooks(_) => Vec::new(),
    };
    patterns.extend(row.chains.guard.iter_mut().chain(&mut row.chains.attempt).filter_map(|it| it.pattern.as_mut()));
    if !patterns.is_empty() {
        let code = row.guard.iter().chain(&row.attempt).chain(row.target.code()).chain(row.effect.code());
        let mentions: Set<String> = code.concat_map(|code| code.mentions.iter().cloned()).gather();
        patterns.into_iter().for_each(|pattern| pattern.settle_bindings(&mentions));
    }
}
