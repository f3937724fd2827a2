//! Writes a table token by token, with the comments between. A line break next to a comment is always kept.

use std::ops::Range;

use super::comments;
use super::indent::Style;
use crate::source::SourceFile;

pub struct Writer<'f> {
    file: &'f SourceFile,
    style: Style,
    text: String,
    /// How far the source has been written.
    at: usize,
    /// `None` while the line is empty.
    column: Option<usize>,
    /// That of the line.
    pub indent: usize,
    /// The indent of a line that goes on with this item.
    pub hang: usize,
    /// That of the table's last line. rustfmt would move the table if any line had less.
    least: usize,
    /// Whether the line is the end of some Rust that has left it indented.
    pub is_ragged: bool,
    /// Whether the next text follows with no space.
    is_glued: bool,
    /// Whether a token was passed over.
    has_failed: bool,
}

fn has_blank_line(between: &str) -> bool {
    let inner_lines = between.matches('\n').count().saturating_sub(1);
    between.split('\n').skip(1).take(inner_lines).any(|line| line.trim().is_empty())
}

impl<'f> Writer<'f> {
    /// `call` is where the macro's name starts, and `body` where its brackets do.
    pub fn new(file: &'f SourceFile, call: usize, body: usize, style: Style) -> Self {
        let indent = style.indent_of(&file.text[file.line_start(call)..]);
        let column = Some(style.width(&file.text[file.line_start(body)..body]));
        let (text, is_ragged, is_glued, has_failed) = Default::default();
        Self {
            file,
            style,
            text,
            at: body,
            column,
            indent,
            hang: indent,
            least: indent,
            is_ragged,
            is_glued,
            has_failed,
        }
    }

    pub fn finish(self) -> Option<String> {
        (!self.has_failed).then_some(self.text)
    }

    pub fn length(&self) -> usize {
        self.text.len()
    }

    pub fn has_broken_since(&self, length: usize) -> bool {
        self.text[length..].trim_start().contains('\n')
    }

    /// Whether the author has a line break between here and `next`.
    pub fn is_broken_before(&self, next: usize) -> bool {
        self.file.text[self.at..next].contains('\n')
    }

    /// Where the next text would start.
    pub fn column(&self, is_glued: bool) -> usize {
        self.column.map_or(self.indent, |column| column + usize::from(!is_glued && !self.is_glued))
    }

    /// The white space before the source's line at `offset`, and that before the line which is being written.
    pub fn margins(&self, offset: usize) -> (usize, usize) {
        let written = self.column.map(|_| self.style.indent_of(self.text.rsplit('\n').next().unwrap_or_default()));
        (self.style.indent_of(&self.file.text[self.file.line_start(offset)..]), written.unwrap_or(self.indent))
    }

    pub fn glue_next(&mut self, is_glued: bool) {
        self.is_glued = is_glued;
    }

    fn write(&mut self, text: &str, is_glued: bool) {
        let start = self.column(is_glued);
        self.text += &self.column.map_or_else(|| self.style.margin(start), |column| " ".repeat(start - column));
        self.text += text;
        self.is_glued = false;
        let last_line = text.rsplit('\n').next().unwrap_or(text);
        self.column = Some(if last_line.len() == text.len() { start } else { 0 } + self.style.width(last_line));
    }

    /// It does nothing on an empty line.
    pub fn break_line(&mut self, indent: usize) {
        if self.column.take().is_some() {
            self.text.push('\n');
            (self.indent, self.is_ragged) = (indent, false);
        }
    }

    fn comments_before(&mut self, next: usize) -> Vec<Range<usize>> {
        let found = comments::in_gap(&self.file.text, self.at..next);
        self.has_failed |= found.is_none();
        found.unwrap_or_default()
    }

    /// Those that do not share a line with `next`, and so belong to what is above.
    fn comments_above(&mut self, next: usize) -> Vec<Range<usize>> {
        let (mut comments, mut start) = (self.comments_before(next), next);
        while let Some(leading) = comments.pop_if(|last| !self.file.text[last.end..start].contains('\n')) {
            start = leading.start;
        }
        comments
    }

    fn source_column(&self, offset: usize) -> usize {
        self.style.width(&self.file.text[self.file.line_start(offset)..offset])
    }

    fn comment(&mut self, range: Range<usize>) {
        let moved = |indent: usize| (indent + self.column(false)).saturating_sub(self.source_column(range.start));
        let text = self.style.shifted(&self.file.text[range.clone()], &[], |indent| moved(indent).max(self.least));
        self.write(&text, false);
        self.at = range.end;
    }

    /// Within an item.
    fn write_comments(&mut self, comments: Vec<Range<usize>>, next: usize) {
        let has_any = !comments.is_empty();
        for comment in comments {
            if self.is_broken_before(comment.start) {
                self.break_line(self.hang);
            }
            self.comment(comment);
        }
        if has_any && self.is_broken_before(self.comments_before_start(next)) {
            self.break_line(self.hang);
        }
    }

    /// Where the next comment starts, or else `next`.
    fn comments_before_start(&self, next: usize) -> usize {
        comments::in_gap(&self.file.text, self.at..next).and_then(|all| Some(all.first()?.start)).unwrap_or(next)
    }

    /// Writes the comments that belong to what is above `next`.
    pub fn catch_up(&mut self, next: usize) {
        let comments = self.comments_above(next);
        self.write_comments(comments, next);
    }

    /// Writes all comments before `next`, and says whether `next` is still glued to what is before it.
    pub fn approach(&mut self, next: usize, is_glued: bool) -> bool {
        let comments = self.comments_before(next);
        let stays_glued = is_glued && (comments.is_empty() || self.file.text[next..].starts_with(')'));
        self.write_comments(comments, next);
        self.at = next;
        stays_glued
    }

    /// Writes `text` for `range` of the source.
    pub fn token(&mut self, range: Range<usize>, text: &str, is_glued: bool) {
        let is_glued = self.approach(range.start, is_glued);
        self.write(text, is_glued);
        self.at = range.end;
    }

    /// It comes before the comments, unless they stood between it and its item on one line.
    pub fn separator(&mut self, separator: &str, next: usize) {
        let (comments, source) = (self.comments_before(next), &self.file.text);
        let starts = comments.iter().skip(1).map(|comment| comment.start).chain([next]);
        let count =
            comments.iter().zip(starts).position(|(comment, next)| source[comment.end..next].contains([',', ';']));
        if let Some(last) = count.map(|count| &comments[count])
            && !source[self.at..comments[0].start].contains([',', ';'])
            && !source[self.at..last.end].contains('\n')
            && source[last.end..].trim_start_matches([' ', '\t']).starts_with([',', ';'])
        {
            comments.iter().take_while(|it| it.start <= last.start).for_each(|it| self.comment(it.clone()));
        }
        self.write(separator, true);
    }

    /// Starts a line for `next`, below the comments above it. One blank line of several is kept.
    pub fn start_line(&mut self, next: usize, indent: usize, is_first: bool) {
        let comments = self.comments_above(next);
        let keeps_blanks = self.lines_of(comments, indent, !is_first);
        self.line_for(self.comments_before_start(next), indent, keeps_blanks);
    }

    /// Writes the comments before a closing bracket, and starts its line.
    pub fn close_lines(&mut self, bracket: usize, indent: usize, is_first: bool) {
        let comments = self.comments_before(bracket);
        self.lines_of(comments, indent + self.style.tab_spaces, !is_first);
        self.break_line(indent);
    }

    /// Says whether a blank line may follow.
    fn lines_of(&mut self, comments: Vec<Range<usize>>, indent: usize, mut keeps_blanks: bool) -> bool {
        // Where a `//` at the end of a line was and is. One that goes on right below it stays below it.
        let mut trailing = None;
        for comment in comments {
            if self.is_broken_before(comment.start) {
                let is_next_line = !has_blank_line(&self.file.text[self.at..comment.start]);
                trailing = trailing
                    .filter(|&(old, _)| is_next_line && self.source_column(old) == self.source_column(comment.start));
                self.line_for(comment.start, trailing.map_or(indent, |(_, column)| column), keeps_blanks);
                keeps_blanks = true;
            } else if self.file.text[comment.start..].starts_with("//") {
                trailing = Some((comment.start, self.column(false)));
            }
            self.comment(comment);
        }
        keeps_blanks
    }

    fn line_for(&mut self, next: usize, indent: usize, keeps_blanks: bool) {
        if keeps_blanks && self.column.is_some() && has_blank_line(&self.file.text[self.at..next]) {
            self.text.push('\n');
        }
        self.break_line(indent);
    }
}
