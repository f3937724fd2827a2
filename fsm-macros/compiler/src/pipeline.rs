//! Runs the stages in order, and decides how much can still be generated after a mistake.

use proc_macro2::{Ident, TokenStream, TokenTree};

use crate::emit::Reader;
use crate::findings::{Finding, Findings};
use crate::limits::{self, Budget};
use crate::model::Reading;
use crate::ordered::sort_by_key;
use crate::plan::Plan;
use crate::plan::outcomes::{self, Outcomes};
use crate::plan::raises::{self, Raises};
use crate::{check, emit, model, syntax};

/// rustc is slow to print thousands of messages, and nobody reads them.
const FINDINGS_SHOWN: usize = 100;

pub struct Compiled {
    items: TokenStream,
    pub findings: Vec<Finding>,
    /// The name that `items` use for a type that rustc will not complain about.
    error_type: Ident,
}

/// What the macro expands to. `input` is the path of `fsm-core` as one token, `rustdoc` or `compiler`, and the table.
pub fn expand(input: TokenStream) -> TokenStream {
    let input = syntax::tokens::list(input);
    let [core, reader, table @ ..] = &input[..] else {
        return Finding::new(proc_macro2::Span::call_site(), "call `fsm_core::fsm!` instead of this macro").to_error();
    };
    if let Some(calls) = syntax::conditional::split(core, table) {
        return calls;
    }
    let reader = if syntax::tokens::is_word(Some(reader), "rustdoc") { Reader::Rustdoc } else { Reader::Compiler };
    compile(core, reader, table.iter().cloned().collect()).into_tokens()
}

/// `core` is the path of `fsm-core`.
pub fn compile(core: &TokenTree, reader: Reader, tokens: TokenStream) -> Compiled {
    let mut all_findings = Findings::default();
    let findings = &mut all_findings;
    let words = syntax::tokens::words(&tokens);
    let table = syntax::parse(tokens, findings);
    let names = emit::Names::new(core, &table.machine, words);
    let budget = Budget::default();
    let model = model::build(table, &budget, findings);
    let items = model.as_ref().and_then(|model| {
        check::check_budget(model, &budget, findings).then_some(())?;
        let plan = Plan::new(model, &budget, Reading::NamesBind);
        let (raises, outcomes) = analyse(&plan, findings)?;
        let second_budget = Budget::default();
        let tested = outcomes.as_ref().and_then(|_| with_hidden_members(&plan, &second_budget));
        let (running, raises) = tested.as_ref().map_or((&plan, &raises), |(plan, raises)| (plan, raises));
        Some(emit::machine(running, raises, &plan, outcomes.as_ref(), &names, reader))
    });
    let items = items.unwrap_or_else(|| emit::stand_ins(&names));
    Compiled { items, findings: all_findings.list, error_type: names.error_type }
}

/// Gives nothing for a table past a limit, and no outcomes for one that has no meaning.
fn analyse<'a>(plan: &'a Plan<'a>, findings: &mut Findings) -> Option<(Raises, Option<Outcomes>)> {
    (check::check_budget(plan.model, plan.budget, findings) && check::check_storage(plan, findings)).then_some(())?;
    let raises = raises::analyse(plan);
    let mut found = Findings::default();
    check::check(plan, &raises, &mut found);
    // What was found after the budget ran out cannot be trusted.
    check::check_budget(plan.model, plan.budget, findings).then_some(())?;
    findings.list.append(&mut found.list);
    // rustc would report the `.await` a second time.
    if raises.queue > limits::QUEUE || plan.model.stray_await().is_some() {
        return None;
    }
    if findings.list.iter().any(|finding| finding.lint.is_none()) {
        return Some((raises, None));
    }
    let outcomes = outcomes::analyse(plan, &raises);
    let fits = check::check_budget(plan.model, plan.budget, findings)
        && check::check_typed_items(plan.model, &outcomes, findings);
    fits.then_some((raises, Some(outcomes)))
}

/// The plan that also tries what `plan` leaves out for a name in a pattern, which may be a constant.
///
/// Gives nothing if those members would be an error or need a payload to be `Clone`: a table whose names are all
/// bindings must not be refused for rows that can never fire.
fn with_hidden_members<'a>(plan: &Plan<'a>, budget: &'a Budget) -> Option<(Plan<'a>, Raises)> {
    plan.trusts_a_name().then_some(())?;
    let (tested, found) = (Plan::new(plan.model, budget, Reading::NamesMayBeConstants), &mut Findings::default());
    (check::check_budget(plan.model, budget, found) && check::check_storage(&tested, found)).then_some(())?;
    let raises = raises::analyse(&tested);
    check::check(&tested, &raises, found);
    let is_valid = check::check_budget(plan.model, budget, found)
        && raises.queue <= limits::QUEUE
        && found.list.iter().all(|finding| finding.lint.is_some());
    let asks_no_more = emit::cloned_events(&tested).eq(emit::cloned_events(plan))
        && (tested.start.is_const, tested.has_default()) == (plan.start.is_const, plan.has_default());
    (is_valid && asks_no_more).then_some((tested, raises))
}

impl Compiled {
    /// Findings come last, so that they do not shift the code that an editor is completing.
    pub fn into_tokens(self) -> TokenStream {
        let Self { mut items, mut findings, error_type } = self;
        let mut error_type = Some(error_type);
        sort_by_key(&mut findings, |finding| (finding.lint.is_some(), !finding.is_error()));
        for finding in findings.iter().take(FINDINGS_SHOWN) {
            items.extend(match error_type.take_if(|_| finding.lint.is_none()) {
                Some(name) => emit::error_type(&name, &finding.to_error()),
                None => finding.to_tokens(),
            });
        }
        items
    }
}

/// Reads the plan of a table. Gives nothing if its declarations have errors.
fn with_plan<T>(table: TokenStream, read: impl FnOnce(&Plan) -> T) -> Option<T> {
    let (budget, findings) = (Budget::default(), &mut Findings::default());
    let model = model::build(syntax::parse(table, findings), &budget, findings)?;
    Some(read(&Plan::new(&model, &budget, Reading::NamesBind)))
}

/// What the diagram of a table asks of the layout.
pub fn graph(table: TokenStream) -> Option<crate::layout::Graph> {
    with_plan(table, |plan| crate::diagram::figure::Figure::of(plan).graph())
}

/// The `SVG` constant that a table would have.
pub fn svg(table: TokenStream) -> Option<String> {
    with_plan(table, |plan| {
        let name = plan.model.machine.name.as_ref().map_or("Machine".to_owned(), crate::spelling::text);
        crate::diagram::draw(plan, &name, crate::diagram::Host::File)
            .unwrap_or_else(|reason| crate::diagram::notice(&reason))
    })
}
