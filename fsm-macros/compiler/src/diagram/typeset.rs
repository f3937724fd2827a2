//! Sets captions in lines. A clause that is too long becomes a number, and its row a note.

use super::captions::{Caption, Clause, Role};
use super::text::{self, LINE_HEIGHT};
use crate::layout::Size;
use crate::lean::Lean;
use crate::ordered::Map;

/// Between two captions of one block.
pub const PARAGRAPH_GAP: i32 = 5;

/// How much room a caption may take.
#[derive(Clone, Copy)]
pub struct Measure {
    pub columns: i32,
    /// The most lines for a guard, an attempt or a scrutinee, and for any clause after those.
    pub condition_lines: usize,
    pub effect_lines: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Name,
    Strong,
    Plain,
    Faint,
    /// For what can keep a row from firing at once: `try`, `defer` and `reject`.
    Caution,
}

#[derive(Clone, Default)]
pub struct Line(pub Vec<(Tone, String)>);

/// One caption.
#[derive(Clone)]
pub struct Paragraph {
    pub row: Option<usize>,
    pub lines: Vec<Line>,
}

#[derive(Clone, Default)]
pub struct Block(pub Vec<Paragraph>);

pub struct Typesetter {
    pub measure: Measure,
    /// The text of each caption that is not shown whole, with its number.
    pub notes: Map<String, usize>,
}

impl Line {
    pub fn of(tone: Tone, text: &str) -> Self {
        Self(vec![(tone, text.to_owned())])
    }

    pub fn text(&self) -> String {
        self.0.iter().map(|(_, text)| text.as_str()).gather::<Vec<_>>().join(" ")
    }

    pub fn width(&self) -> i32 {
        text::width(&self.text())
    }
}

impl Paragraph {
    pub fn of(tone: Tone, text: &str, columns: i32) -> Self {
        Self { row: None, lines: text::wrapped(text, columns, 0).iter().map(|line| Line::of(tone, line)).gather() }
    }

    pub fn height(&self) -> i32 {
        self.lines.len() as i32 * LINE_HEIGHT
    }
}

impl Block {
    pub fn size(&self) -> Size {
        let width = self.0.iter().concat_map(|paragraph| &paragraph.lines).map(Line::width).max().unwrap_or(0);
        let height: i32 = self.0.iter().map(|paragraph| paragraph.height() + PARAGRAPH_GAP).sum();
        Size { width, height: (height - PARAGRAPH_GAP).max(0) }
    }
}

fn tone(clause: &Clause) -> Tone {
    match clause.role {
        Role::Trigger => Tone::Strong,
        Role::Attempt => Tone::Caution,
        Role::Target if is_keyword(clause, "defer") || is_keyword(clause, "reject") => Tone::Caution,
        Role::Except | Role::Guard | Role::Else | Role::Match => Tone::Plain,
        Role::Target | Role::Action | Role::Raise | Role::Declaration => Tone::Faint,
    }
}

/// Whether the clause is the target `keyword`, with or without more.
pub fn is_keyword(clause: &Clause, keyword: &str) -> bool {
    clause.role == Role::Target && clause.text.split([' ', '(']).next() == Some(keyword)
}

impl Typesetter {
    /// For the inside of a box, `is_roomy`: a line there does not stand between arrows.
    pub fn block(&mut self, captions: &[Caption], is_roomy: bool) -> Block {
        let columns = self.measure.columns;
        Block(captions.iter().map(|it| self.paragraph(it, if is_roomy { columns * 3 / 2 } else { columns })).gather())
    }

    fn number_of(&mut self, caption: &Caption) -> usize {
        let text = caption.clauses.iter().map(Clause::written).gather::<Vec<_>>().join(" ");
        let next = self.notes.len() + 1;
        *self.notes.get_or_insert_with(text, || next)
    }

    fn paragraph(&mut self, caption: &Caption, columns: i32) -> Paragraph {
        let (mut lines, mut follows_except) = (Vec::<Line>::new(), false);
        for clause in &caption.clauses {
            let mut pieces = text::wrapped(&clause.written(), columns, columns / 3);
            let most = match clause.role {
                Role::Trigger | Role::Else | Role::Declaration => usize::MAX,
                Role::Except | Role::Guard | Role::Attempt | Role::Match => self.measure.condition_lines,
                Role::Target | Role::Action | Role::Raise => self.measure.effect_lines,
            };
            if pieces.len() > most && !text::fits(&clause.text, 8) {
                pieces = vec![format!("{} [{}]", clause.role.keyword(), self.number_of(caption))];
            }
            match (lines.last_mut(), &pieces[..]) {
                (Some(line), [only]) if !follows_except && text::fits(&format!("{} {only}", line.text()), columns) => {
                    line.0.push((tone(clause), only.clone()));
                }
                _ => lines.extend(pieces.iter().map(|piece| Line::of(tone(clause), piece))),
            }
            // More on its line would read as part of its list.
            follows_except = clause.role == Role::Except;
        }
        Paragraph { row: caption.row, lines }
    }
}
