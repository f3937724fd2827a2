//! Runs the stages in order, and decides how much can still be generated after a mistake.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};

use crate::analyse::Plan;
use crate::analyse::outcomes::{self, Outcomes};
use crate::analyse::raises::{self, Raises};
use crate::analyse::together::cloned_events;
use crate::check;
use crate::emit::{self, Reader};
use crate::expand::{Answers, Carried, Flat, flatten, lent_types};
use crate::findings::{Finding, Findings};
use crate::lean::Lean;
use crate::limits::{self, Budget, OverBudget};
use crate::lower::{Lowered, Reading, lower};
use crate::model::{self, Model};
use crate::ordered::sort_by_key;
use crate::rust::tokens;
use crate::syntax::Table;

/// rustc is slow to print thousands of messages, and nobody reads them.
pub const FINDINGS_SHOWN: usize = 100;

pub struct Compiled {
    items: TokenStream,
    pub findings: Vec<Finding>,
    /// The name that `items` use for a type that rustc will not complain about.
    error_type: Ident,
}

/// What the macro expands to. `input` is the path of `fsm-core` as one token, `rustdoc` or `compiler`, and the table.
pub fn expand(input: TokenStream) -> TokenStream {
    let input = tokens::list(input);
    let [core, reader, table @ ..] = &input[..] else {
        return Finding::new(Span::call_site(), "call `fsm_core::fsm!` instead of this macro").to_error();
    };
    let reader = if tokens::is_word(Some(reader), "rustdoc") { Reader::Rustdoc } else { Reader::Compiler };
    compile(core, reader, table.iter().cloned().gather()).into_tokens()
}

/// `core` is the path of `fsm-core`. A table with a `cfg` or a `use` gives a macro call that asks about those.
pub fn compile(core: &TokenTree, reader: Reader, tokens: TokenStream) -> Compiled {
    let (mut findings, mut budget) = (Findings::default(), Budget::default());
    let (answers, tokens) = Answers::split_off(&tokens::list(tokens));
    let Flat { mut table, broken_part } = match flatten(core, &tokens, &answers, &mut findings) {
        Ok(flat) => flat,
        Err(question) => {
            let error_type = Ident::new("__Error", Span::call_site());
            return Compiled { items: question.ask(core, &answers, &tokens), findings: Vec::new(), error_type };
        }
    };
    let names = emit::Names::new(core, &table);
    let events = emit::stand_in_events(&names, &table);
    let lent_types = if names.is_part { lent_types(&mut table, core) } else { Vec::new() };
    let items = model::build(table, &mut budget, &mut findings).and_then(|model| {
        let generated = if names.is_part {
            let drawn = (reader == Reader::Rustdoc).then(|| drawn_part(core, &tokens, &answers)).flatten();
            check_part(&model, &mut budget, &mut findings, &|plan| {
                emit::generate_part(plan, &names, &lent_types, drawn.as_ref())
            })
        } else {
            generate(&model, &names, reader, &mut budget, &mut findings)
        };
        generated.map_err(|stop| findings.list.extend(stop.into_finding(&model))).ok()
    });
    let mut items = items.unwrap_or_else(|| emit::stand_ins(&names, events));
    let is_sound = findings.leave_a_meaning() && broken_part.is_none();
    items.extend(broken_part.filter(|_| findings.leave_a_meaning()).map(|path| emit::silenced_by(&names, &path)));
    if names.is_part {
        items.extend((!is_sound).then(|| emit::silence_for_hosts(&names)));
        let carried = Carried::new(&names.declared, is_sound.then_some((answers, tokens)));
        items.extend(carried.definition(&names.declared, &names.visibility));
    }
    Compiled { items, findings: findings.list, error_type: names.error_type }
}

/// The model of a part that has states, with just those.
pub fn drawn_part(core: &TokenTree, tokens: &[TokenTree], answers: &Answers) -> Option<Model> {
    let findings = &mut Findings::default();
    let table = flatten(core, tokens, answers, findings).ok()?.table;
    model::build(Table { is_for_picture: true, ..table }, &mut Budget::default(), findings)
}

/// Checks what a part can know by itself, and has `generate` write its code.
fn check_part(
    model: &Model,
    budget: &mut Budget,
    findings: &mut Findings,
    generate: &dyn Fn(&Plan) -> TokenStream,
) -> Result<TokenStream, Stop> {
    budget.spend(0)?;
    let lowered = lower(model, budget)?;
    let mut checked = checked(model, &lowered, Reading::NamesBind, budget)?;
    findings.list.append(&mut checked.findings.list);
    if model.stray_await().is_some() { Err(Stop::Reported) } else { Ok(generate(&checked.plan)) }
}

/// Why a table that has a model gets nothing but stand-ins.
enum Stop {
    OverBudget,
    /// It is past a limit, or has something that no type could hold.
    Unfit(Finding),
    /// The reason is among the findings.
    Reported,
}

impl From<OverBudget> for Stop {
    fn from(_: OverBudget) -> Self {
        Self::OverBudget
    }
}

impl Stop {
    fn into_finding(self, model: &Model) -> Option<Finding> {
        match self {
            Self::OverBudget => Some(check::too_complex(model)),
            Self::Unfit(finding) => Some(finding),
            Self::Reported => None,
        }
    }
}

/// A plan that is within the limits, with what it raises and its findings.
struct Checked<'a> {
    plan: Plan<'a>,
    raises: Raises<'a>,
    findings: Findings,
}

fn generate(
    model: &Model,
    names: &emit::Names,
    reader: Reader,
    budget: &mut Budget,
    findings: &mut Findings,
) -> Result<TokenStream, Stop> {
    // Resolving the names may have used the budget up.
    budget.spend(0)?;
    let lowered = lower(model, budget)?;
    let mut checked = checked(model, &lowered, Reading::NamesBind, budget)?;
    findings.list.append(&mut checked.findings.list);
    let Checked { plan, raises, .. } = &checked;
    // With generated code, rustc would report the `.await` a second time.
    if raises.queue > limits::QUEUE || model.stray_await().is_some() {
        return Err(Stop::Reported);
    }
    if !findings.leave_a_meaning() {
        return Ok(emit::generate(plan, raises, plan, None, names, reader));
    }
    let outcomes =
        if model.machine.options.no_typed { Outcomes::default() } else { outcomes::analyse(plan, raises, budget)? };
    check::check_typed_items(model, &outcomes).map_err(Stop::Unfit)?;
    findings.list.append(&mut check::check_claims(plan));
    let tested = with_hidden_members(plan);
    let running = tested.as_ref().unwrap_or(&checked);
    Ok(emit::generate(&running.plan, &running.raises, plan, Some(&outcomes), names, reader))
}

fn checked<'a>(
    model: &'a Model,
    lowered: &'a Lowered<'a>,
    reading: Reading,
    budget: &mut Budget,
) -> Result<Checked<'a>, Stop> {
    let plan = Plan::new(model, lowered, reading, budget)?;
    check::check_storage(&plan).and_then(|()| check::check_kept_payloads(&plan)).map_err(Stop::Unfit)?;
    check::check_popped_data(&plan).map_err(Stop::Unfit)?;
    let raises = raises::analyse(&plan, budget)?;
    let findings = check::check(&plan, &raises, budget)?;
    Ok(Checked { plan, raises, findings })
}

/// The plan that also tries what `plan` leaves out for a name in a pattern, which may be a constant.
///
/// Gives nothing if those members would be an error or need a payload to be `Clone` or kept: a table whose names
/// are all bindings must not be refused for rows that can never fire.
fn with_hidden_members<'a>(plan: &Plan<'a>) -> Option<Checked<'a>> {
    plan.trusts_a_name().then_some(())?;
    let tested = checked(plan.model, plan.lowered, Reading::NamesMayBeConstants, &mut Budget::default()).ok()?;
    let demands = |plan: &Plan| (cloned_events(plan), plan.kept.clone(), plan.start.is_const, plan.start.has_default);
    (tested.findings.leave_a_meaning() && demands(&tested.plan) == demands(plan)).then_some(tested)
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
