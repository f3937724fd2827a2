//! Attributes, doc comments, and the options in `#[fsm(…)]`.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};

use super::cursor::Cursor;
use crate::findings::{Finding, Findings, Lint, Place, Result, listed};
use crate::lean::Lean;
use crate::rust::tokens::{self, is_word};
use crate::rust::{self};
use crate::{limits, spelling};

#[derive(Default)]
pub struct Attributes {
    /// Those that go on to the generated item, doc comments included.
    pub passed: Vec<Attribute>,
    pub doc: String,
    /// Whether a `use` has brought them into this table. Only `doc` is left of those that would go on.
    pub is_from_part: bool,
    pub allowed: Vec<Lint>,
    /// A state's former names.
    pub aliases: Vec<(String, Span)>,
    /// Whether `no_inspect` keeps its value from the inspector.
    pub is_withheld: bool,
    /// The word `exhaustive`, on a machine, a state or an event.
    pub exhaustive: Option<Span>,
    /// Its `cfg`s, once they are settled: the place of the first, and whether all hold.
    condition: Option<(Place, bool)>,
    /// The entries of `#[fsm(…)]` other than `allow`, until a `machine` line claims them.
    options: Vec<(Ident, Vec<TokenTree>)>,
}

pub struct Attribute {
    pub name: String,
    pub place: Place,
    pound: TokenTree,
    pub brackets: Group,
}

#[derive(Default)]
pub struct Options {
    pub clock: bool,
    pub force: bool,
    pub status: bool,
    pub drive: Option<Span>,
    pub no_typed: bool,
    pub svg: bool,
    pub serde: bool,
    pub trace: bool,
    pub inspect: bool,
    /// Without its cargo feature it is off, so that only tests need that.
    pub explore: bool,
    pub stack: Option<usize>,
    pub history: Option<usize>,
    pub defer: Option<usize>,
    pub module: Option<Ident>,
}

const OPTIONS: [&str; 18] = [
    "clock",
    "stack",
    "history",
    "defer",
    "force",
    "status",
    "drive",
    "no_typed",
    "module",
    "svg",
    "serde",
    "trace",
    "inspect",
    "explore",
    "exhaustive",
    "allow",
    "alias",
    "no_inspect",
];

pub fn parse(cursor: &mut Cursor, findings: &mut Findings) -> Attributes {
    let mut attributes = Attributes::default();
    while cursor.sees_punct("#") {
        let pound = cursor.take(1)[0].clone();
        let is_inner = cursor.eat_punct("!").is_some();
        let added = match cursor.eat_group(Delimiter::Bracket) {
            Some(brackets) if is_inner => Err(Finding::new(
                Place::from(pound.span()).to(brackets.span()),
                "a table has no inner attributes or `//!` comments",
            )
            .help("write `#[…]` or `///` before the `machine` line")),
            Some(brackets) => attributes.add(pound, brackets),
            None => Err(cursor.expected("`[`")),
        };
        findings.ok(added);
    }
    attributes
}

impl Attributes {
    fn add(&mut self, pound: TokenTree, brackets: Group) -> Result<()> {
        let place = Place::from(pound.span()).to(brackets.span());
        let mut cursor = Cursor::inside(&brackets);
        let name = cursor.eat_ident().ok_or_else(|| cursor.expected("the name of an attribute"))?.to_string();
        let arguments = cursor.eat_group(Delimiter::Parenthesis).map(|group| tokens::list(group.stream()));
        match (name.as_str(), arguments) {
            ("fsm", Some(entries)) => {
                return tokens::split_at_commas(&entries).try_for_each(|entry| self.add_option(entry));
            }
            ("fsm", None) => {
                return Err(Finding::new(place, "expected options in brackets")
                    .help("for example, `#[fsm(clock, history = 4)]`"));
            }
            ("cfg", value) => {
                let (first, holds) = self.condition.unwrap_or((place, true));
                self.condition = Some((first, holds && !is_word(value.unwrap_or_default().first(), "false")));
                return Ok(());
            }
            ("cfg_attr", Some(entries))
                if tokens::split_at_commas(&entries)
                    .skip(1)
                    .any(|entry| is_word(entry.first(), "fsm") || is_word(entry.first(), "cfg")) =>
            {
                return Err(misplaced_condition(place));
            }
            ("allow", Some(entries)) => {
                let is_ours = |lint: &Lint| {
                    *lint != Lint::Unused && entries.iter().any(|entry| is_word(Some(entry), lint.name()))
                };
                if let Some(lint) = Lint::ALL.into_iter().find(is_ours) {
                    self.allowed.push(lint);
                    let name = lint.name();
                    return Err(Finding::new(place, format!("`{name}` is a check of the table, not a Rust lint"))
                        .help(format!("write `#[fsm(allow({name}))]`")));
                }
            }
            ("doc", None) if cursor.eat_punct("=").is_some() => self.add_doc_line(cursor.rest()),
            _ => {}
        }
        self.passed.push(Attribute { name, place, pound, brackets });
        Ok(())
    }

    pub fn is_off(&self) -> bool {
        self.condition.is_some_and(|(_, holds)| !holds)
    }

    /// For what `cfg` cannot switch off.
    pub fn unconditional(mut self, findings: &mut Findings) -> Self {
        findings.list.extend(self.condition.take().map(|(place, _)| misplaced_condition(place)));
        self
    }

    fn add_doc_line(&mut self, value: &[TokenTree]) {
        if let Some(line) = string(value) {
            if !self.doc.is_empty() {
                self.doc.push('\n');
            }
            self.doc += line.strip_prefix(' ').unwrap_or(&line);
        }
    }

    fn add_option(&mut self, entry: &[TokenTree]) -> Result<()> {
        let mut cursor = Cursor::new(entry.iter().cloned().gather(), entry[0].span());
        let name = cursor.eat_ident().ok_or_else(|| cursor.expected("the name of an option"))?;
        let word = name.to_string();
        if !OPTIONS.contains(&word.as_str()) {
            let is_lint = Lint::ALL.iter().any(|lint| lint.name() == word);
            let help = if is_lint { format!("write `allow({word})`") } else { choose_from(&word, &OPTIONS) };
            return Err(Finding::new(&name, format!("unknown option `{name}`")).help(help));
        }
        if word != "allow" {
            self.options.push((name, cursor.rest().to_vec()));
            return Ok(());
        }
        let lints = cursor
            .eat_group(Delimiter::Parenthesis)
            .ok_or_else(|| cursor.expected("`(`").help("for example, `allow(dead_end)`"))?;
        for written in tokens::split_at_commas(&tokens::list(lints.stream())) {
            let word = rust::text(written);
            let lint = Lint::ALL.into_iter().find(|lint| lint.name() == word).ok_or_else(|| {
                Finding::new(written[0].span(), format!("there is no check called `{word}`"))
                    .help(choose_from(&word, &Lint::ALL.map(Lint::name)))
            })?;
            self.allowed.push(lint);
        }
        Ok(())
    }

    pub fn take_options(&mut self, findings: &mut Findings) -> Options {
        let mut options = Options::default();
        let mut seen = Vec::new();
        for (name, value) in self.options.drain(..) {
            if seen.contains(&name) {
                findings
                    .add(Finding::new(&name, format!("the option `{name}` is given twice")).help("remove one of them"));
            }
            findings.ok(options.set(&name, value));
            seen.push(name);
        }
        options
    }

    /// For the `part` line.
    pub fn of_part(mut self, findings: &mut Findings) -> Self {
        if let Some(mark) = self.take_flag("exhaustive", findings) {
            let finding = Finding::new(mark, "`exhaustive` does not go on a `part` line");
            findings.add(finding.help("put it on the part's states or events, or on the host's state that holds them"));
        }
        for (name, _) in self.options.drain(..) {
            let finding = Finding::new(&name, format!("`{name}` is an option of a machine, and this is a part"));
            findings.add(misplaced(&name).unwrap_or(finding.help("give it to the machines that use the part")));
        }
        self.only(&["allow", "warn", "deny", "deprecated"], "a part", findings)
    }

    pub fn of_state(mut self, findings: &mut Findings) -> Self {
        for (name, value) in self.options.extract_if(.., |(name, _)| name == "alias") {
            match value
                .split_first()
                .filter(|(sign, _)| tokens::is_char(Some(sign), '='))
                .and_then(|(_, rest)| string(rest))
            {
                Some(alias) => self.aliases.push((alias, value[1].span())),
                None => findings.add(
                    Finding::new(&name, "`alias` takes the state's former name, in quotes")
                        .help("for example, `alias = \"Walking\"`"),
                ),
            }
        }
        self.without_options(findings)
    }

    /// For what holds a value that the inspector would show.
    pub fn of_value(mut self, findings: &mut Findings) -> Self {
        self.is_withheld = self.take_flag("no_inspect", findings).is_some();
        self.without_options(findings)
    }

    pub fn claiming_exhaustive(mut self, findings: &mut Findings) -> Self {
        self.exhaustive = self.take_flag("exhaustive", findings);
        self
    }

    fn take_flag(&mut self, flag: &str, findings: &mut Findings) -> Option<Span> {
        let mut found = None;
        for (name, value) in self.options.extract_if(.., |(name, _)| name == flag) {
            findings.list.extend(Place::of(&value).map(|value| needless_value(&name, Place::from(&name).to(value))));
            found = Some(name.span());
        }
        found
    }

    /// For anything but the `machine` line.
    pub fn without_options(mut self, findings: &mut Findings) -> Self {
        for (name, _) in self.options.drain(..) {
            if let Some(finding) = misplaced(&name) {
                findings.add(finding);
                continue;
            }
            let finding = Finding::new(&name, format!("`{name}` is an option of the whole machine"));
            findings.add(
                finding.help("put it before the `machine` line; a table without a name can start with just `machine;`"),
            );
        }
        self
    }

    /// For what becomes no Rust item of its own: keeps doc comments and the attributes in `names`.
    pub fn only(self, names: &[&str], owner: &str, findings: &mut Findings) -> Self {
        let mut attributes = self.without_options(findings);
        attributes.passed.retain(|attribute| {
            let fits = attribute.name == "doc" || names.contains(&attribute.name.as_str());
            if !fits {
                let finding =
                    Finding::new(attribute.place, format!("`#[{}]` has no meaning on {owner}", attribute.name));
                findings
                    .add(finding.help("attributes for the generated types go before `machine`, `states` or `events`"));
            }
            fits
        });
        attributes
    }

    /// The attributes that set the level of a Rust lint.
    pub fn lint_levels(&self) -> TokenStream {
        let levels =
            self.passed.iter().filter(|attribute| ["allow", "warn", "deny"].contains(&attribute.name.as_str()));
        quote!(#(#levels)*)
    }
}

impl Options {
    fn set(&mut self, name: &Ident, value: Vec<TokenTree>) -> Result<()> {
        let place = Place::of(&value).map_or(name.into(), |value| Place::from(name).to(value));
        let assigned = value.split_first().filter(|(first, _)| tokens::is_char(Some(first), '='));
        let assigned = tokens::unwrapped(assigned.map(|(_, rest)| rest.to_vec()).unwrap_or_default());
        let capacity = || {
            let number =
                syn::parse2::<syn::LitInt>(assigned.iter().cloned().gather()).and_then(|number| number.base10_parse());
            number.ok().filter(|number| (1..=limits::CAPACITY).contains(number)).ok_or_else(|| {
                Finding::new(place, format!("`{name}` takes a number from 1 to {}, written out", limits::CAPACITY))
                    .help(format!("for example, `{name} = 4`"))
            })
        };
        misplaced(name).map_or(Ok(()), Err)?;
        match (name.to_string().as_str(), &assigned[..]) {
            ("stack", _) => self.stack = Some(capacity()?),
            ("defer", _) => self.defer = Some(capacity()?),
            ("history", _) => {
                self.history = Some(1);
                self.history = Some(capacity()?);
            }
            ("module", [TokenTree::Ident(module)]) if module != "_" && !spelling::is_keyword(&module.to_string()) => {
                self.module = Some(module.clone())
            }
            ("module", _) => {
                return Err(Finding::new(place, "`module` takes the name of a module")
                    .help("for example, `module = hero_states`"));
            }
            _ if !value.is_empty() => return Err(needless_value(name, place)),
            ("clock", _) => self.clock = true,
            ("force", _) => self.force = true,
            ("status", _) => self.status = true,
            ("drive", _) => self.drive = Some(name.span()),
            ("no_typed", _) => self.no_typed = true,
            ("svg", _) => self.svg = true,
            ("explore", _) => self.explore = cfg!(feature = "explore"),
            ("serde", _) => self.serde = needs_feature(name, "serde", cfg!(feature = "serde"))?,
            ("trace", _) => self.trace = needs_feature(name, "tracing", cfg!(feature = "tracing"))?,
            _ => self.inspect = needs_feature(name, "inspect", cfg!(feature = "inspect"))?,
        }
        Ok(())
    }
}

fn string(value: &[TokenTree]) -> Option<String> {
    let [TokenTree::Literal(literal)] = &tokens::unwrapped(value.to_vec())[..] else { return None };
    let text = literal.to_string().starts_with(['"', 'r']).then(|| syn::Lit::new(literal.clone()));
    if let Some(syn::Lit::Str(text)) = text { Some(text.value()) } else { None }
}

fn needs_feature(option: &Ident, feature: &str, is_on: bool) -> Result<bool> {
    is_on.then_some(true).ok_or_else(|| {
        Finding::new(option, format!("the option `{option}` needs the cargo feature `{feature}`"))
            .help(format!("add `features = [\"{feature}\"]` to the `fsm-core` dependency in Cargo.toml"))
    })
}

fn misplaced_condition(place: Place) -> Finding {
    Finding::new(place, "`cfg` works only on states, events, tags, rows, rules and `use`")
        .help("put it on one of those, or on the whole `fsm!` call")
}

/// For the options that are not the machine's, where nothing has claimed them.
fn misplaced(name: &Ident) -> Option<Finding> {
    let (message, help) = match name.to_string().as_str() {
        "alias" => ("`alias` goes on a state", "put `#[fsm(alias = \"Old\")]` before the renamed state, in `states`"),
        "no_inspect" => (
            "`no_inspect` goes on a state's datum, an event, a field of an event, or the `error` line",
            "for example, `Login(#[fsm(no_inspect)] password: String)`",
        ),
        "exhaustive" => (
            "`exhaustive` goes on the `machine` line, on one state, or on one event",
            "for example, `#[fsm(exhaustive)] machine;` or `states Idle, #[fsm(exhaustive)] Online { … };`",
        ),
        _ => return None,
    };
    Some(Finding::new(name, message).help(help))
}

fn needless_value(name: &Ident, place: Place) -> Finding {
    Finding::new(place, format!("`{name}` takes no value")).help(format!("write just `{name}`"))
}

fn choose_from(word: &str, known: &[&str]) -> String {
    match spelling::nearest(word, known.iter().copied()) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => format!("choose from {}", listed(known, "and")),
    }
}

impl ToTokens for Attribute {
    fn to_tokens(&self, stream: &mut TokenStream) {
        self.pound.to_tokens(stream);
        self.brackets.to_tokens(stream);
    }
}
