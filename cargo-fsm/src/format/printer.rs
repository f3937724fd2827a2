//! Decides where lines break.

use super::comments::in_gap;
use super::indent::Style;
use super::nodes::{Item, List, ListKind, Node, Piece};
use super::pieces::{Formatted, Room};
use super::writer::Writer;
use crate::source::Place;

/// The table with its brackets. `None` if `lines` leave out a token.
pub fn print(lines: &List, call: &Place, formatted: &Formatted) -> Option<String> {
    let style = formatted.style();
    let out = Writer::new(&call.file, call.range.start, lines.range.start, style);
    let mut printer = Printer { source: &call.file.text, formatted, style, out };
    printer.bracketed(lines, true, 0);
    printer.out.finish()
}

struct Printer<'p> {
    source: &'p str,
    formatted: &'p Formatted<'p>,
    style: Style,
    out: Writer<'p>,
}

/// The width of some nodes on one line, with the space before them, up to where a line has to end.
#[derive(Clone, Copy, Default)]
struct Extent {
    width: usize,
    is_broken: bool,
}

impl Extent {
    fn whole(width: usize) -> Self {
        Self { width, is_broken: false }
    }

    fn broken(width: usize) -> Self {
        Self { width, is_broken: true }
    }

    fn then(self, next: impl FnOnce() -> Self) -> Self {
        if self.is_broken {
            return self;
        }
        let next = next();
        Self { width: self.width + next.width, ..next }
    }
}

/// In each method, `trail` is the width of what must follow on the same line.
impl Printer<'_> {
    fn is_round(&self, list: &List) -> bool {
        list.kind != ListKind::Bare && self.source[list.range.start..].starts_with('(')
    }

    fn extent_of_text(&self, text: &str, is_glued: bool) -> Extent {
        let first = text.split('\n').next().unwrap_or(text);
        Extent { width: usize::from(!is_glued) + self.style.width(first), is_broken: first.len() < text.len() }
    }

    /// With `opens_blocks`, a block counts as its `{`.
    fn extent(&self, nodes: &[Node], opens_blocks: bool) -> Extent {
        let of_node = |node: &Node| match node {
            Node::Text { range, is_glued } => self.extent_of_text(&self.source[range.clone()], *is_glued),
            Node::Rust { piece, .. } if opens_blocks && piece.text.starts_with('{') && piece.text.ends_with('}') => {
                Extent::broken(2)
            }
            Node::Rust { piece, is_glued } => self.extent_of_text(self.formatted.flat(piece), *is_glued),
            Node::Break(_) => Extent::broken(0),
            Node::Clause(nodes) => self.extent(nodes, opens_blocks),
            Node::Chain(links) => {
                links.iter().fold(Extent::default(), |sum, link| sum.then(|| self.extent(link, opens_blocks)))
            }
            Node::List(list) => self.extent_of_list(list),
        };
        nodes.iter().fold(Extent::default(), |sum, node| sum.then(|| of_node(node)))
    }

    /// It is broken if it has to be open.
    fn extent_of_list(&self, list: &List) -> Extent {
        let written = &self.source[list.range.clone()];
        let (is_spread, has_comment) = (written.contains('\n'), written.contains("//") || written.contains("/*"));
        let items = || {
            let between = Extent::whole(list.items.len().saturating_sub(1) + self.width_of_comments(list));
            list.items.iter().fold(between, |sum, item| sum.then(|| self.extent(&item.nodes, false)))
        };
        let is_open = match list.kind {
            ListKind::Bare => return items(),
            _ if is_spread && has_comment => true,
            _ if list.items.is_empty() => false,
            ListKind::Lines => true,
            ListKind::Names => is_spread,
            ListKind::Fields => false,
        };
        match (if is_open { Extent::broken(0) } else { items() }, self.is_round(list)) {
            (Extent { is_broken: true, .. }, is_round) => Extent::broken(2 - usize::from(is_round)),
            (Extent { width, .. }, true) => Extent::whole(width.max(1) + 1),
            (Extent { width, .. }, false) => Extent::whole(width + 3 + usize::from(width > 0)),
        }
    }

    /// Of those around its items.
    fn width_of_comments(&self, List { range, items, .. }: &List) -> usize {
        let (starts, ends) = (items.iter().map(|item| item.start), items.iter().map(|item| item.end));
        let gaps = [range.start + 1].into_iter().chain(ends).zip(starts.chain([range.end - 1]));
        let comments = gaps.filter_map(|(start, end)| in_gap(self.source, start..end)).flatten();
        comments.map(|comment| 1 + self.style.width(&self.source[comment])).sum()
    }

    fn fits(&self, extent: Extent, trail: usize) -> bool {
        self.out.column(false) + extent.then(|| Extent::whole(trail)).width <= self.style.max_width + 1
    }

    /// Up to where a line could end.
    fn trail_of(&self, later: &[Node], trail: usize) -> usize {
        let glued = later.iter().take_while(|node| matches!(node, Node::Text { .. } | Node::Rust { .. })).count();
        let rest = match later.get(glued) {
            None => trail,
            Some(Node::List(list)) if list.kind != ListKind::Bare => 2 - usize::from(self.is_round(list)),
            Some(_) => 0,
        };
        self.extent(&later[..glued], true).then(|| Extent::whole(rest)).width
    }

    fn nodes(&mut self, nodes: &[Node], trail: usize) {
        for (index, node) in nodes.iter().enumerate() {
            let trail = self.trail_of(&nodes[index + 1..], trail);
            match node {
                Node::Text { range, is_glued } => self.out.token(range.clone(), &self.source[range.clone()], *is_glued),
                Node::Rust { piece, is_glued } => self.rust(piece, *is_glued, trail),
                Node::Break(next) => self.out.start_line(*next, self.out.hang - self.style.tab_spaces, true),
                Node::Clause(nodes) => self.clause(nodes, trail),
                Node::Chain(links) => self.chain(links, self.extent(std::slice::from_ref(node), false), trail),
                Node::List(list) if list.kind == ListKind::Bare => self.bare(list, trail),
                Node::List(list) => self.bracketed(list, self.is_round(list), trail),
            }
        }
    }

    fn rust(&mut self, piece: &Piece, is_glued: bool, trail: usize) {
        let is_glued = self.out.approach(piece.range.start, is_glued);
        let (flat, indent, column) = (self.formatted.flat(piece), self.out.indent, self.out.column(is_glued));
        // rustfmt leaves room for one `;`.
        let end = if flat.contains('\n') { column } else { (column + trail).saturating_sub(1) };
        let text = if flat.contains('\n') || column + self.style.width(flat) + trail > self.style.max_width {
            let (old, new) = self.out.margins(piece.range.start);
            let room = Room { indent, taken: end.saturating_sub(indent) };
            &self.formatted.placed(piece, room, |later| (later + new).saturating_sub(old))
        } else {
            flat
        };
        self.out.token(piece.range.clone(), text, is_glued);
        self.out.is_ragged |= text.rsplit_once('\n').is_some_and(|(_, last)| self.style.indent_of(last) > indent);
    }

    fn clause(&mut self, nodes: &[Node], trail: usize) {
        self.out.catch_up(nodes[0].start());
        let gains_room = self.out.column(false) > self.out.hang;
        if self.out.is_ragged || gains_room && !self.fits(self.extent(nodes, true), trail) {
            self.out.break_line(self.out.hang);
        }
        self.nodes(nodes, trail);
    }

    fn chain(&mut self, links: &[Vec<Node>], extent: Extent, trail: usize) {
        let (is_open, indent) = (links.len() > 1 && !self.fits(extent, trail), self.out.indent + self.style.tab_spaces);
        for (index, link) in links.iter().enumerate() {
            if is_open && index > 0 {
                self.out.catch_up(link[0].start());
                self.out.break_line(indent);
            }
            self.nodes(link, if index + 1 == links.len() { trail } else { 0 });
        }
        self.out.is_ragged |= is_open;
    }

    fn item(&mut self, item: &Item, trail: usize) {
        let hang = std::mem::replace(&mut self.out.hang, self.out.indent + self.style.tab_spaces);
        self.nodes(&item.nodes, trail);
        self.out.hang = hang;
    }

    fn bare(&mut self, list: &List, trail: usize) {
        // After a `}` of its own line, a new line would be indented further than that.
        let mut follows_bracket = false;
        for (index, item) in list.items.iter().enumerate() {
            let next = list.items.get(index + 1);
            let trail = if next.is_some() { 1 } else { trail };
            let has_lines = item.nodes.iter().any(|node| matches!(node, Node::Break(_)));
            let is_too_wide = index > 0 && !self.fits(self.extent(&item.nodes, false), trail);
            if has_lines || is_too_wide || self.out.is_broken_before(item.start) && !follows_bracket {
                self.out.start_line(item.start, self.out.hang, index == 0);
            }
            self.out.catch_up(item.start);
            let length = self.out.length();
            self.item(item, trail);
            follows_bracket = self.out.has_broken_since(length) && self.out.indent < self.out.hang;
            next.inspect(|next| self.out.separator(",", next.start));
        }
    }

    fn bracketed(&mut self, list: &List, is_glued: bool, trail: usize) {
        let (List { range, items, .. }, source) = (list, self.source);
        let (open, close) = (range.start..range.start + 1, range.end - 1..range.end);
        let is_glued = self.out.approach(open.start, is_glued);
        let extent = self.extent_of_list(list);
        let is_open = extent.is_broken || !items.is_empty() && !self.fits(extent, trail);
        let (indent, is_round) = (self.out.indent, self.is_round(list));
        self.out.token(open.clone(), &source[open], is_glued);
        if is_open {
            self.open_items(list, indent + self.style.tab_spaces);
            self.out.close_lines(close.start, indent, items.is_empty());
        } else {
            for (index, item) in items.iter().enumerate() {
                self.out.glue_next(is_round && index == 0);
                self.item(item, 0);
                items.get(index + 1).inspect(|next| self.out.separator(",", next.start));
            }
        }
        self.out.token(close.clone(), &source[close], is_round || items.is_empty());
    }

    fn open_items(&mut self, List { kind, range, items }: &List, indent: usize) {
        let is_name = |item: &Item| item.nodes.iter().all(|node| matches!(node, Node::Text { .. }));
        let is_grouped = self.out.is_broken_before(range.end.min(items.first().map_or(range.end, |first| first.start)));
        let shares_lines = *kind == ListKind::Names && (is_grouped || items.iter().all(is_name));
        let mut is_line_over = true;
        for (index, item) in items.iter().enumerate() {
            let (extent, trail) = (self.extent(&item.nodes, false), item.separator.len());
            if is_line_over || self.out.is_broken_before(item.start) || extent.is_broken || !self.fits(extent, trail) {
                self.out.start_line(item.start, indent, index == 0);
            }
            let length = self.out.length();
            self.item(item, trail);
            is_line_over = !shares_lines || self.out.has_broken_since(length);
            self.out.separator(item.separator, items.get(index + 1).map_or(range.end - 1, |next| next.start));
        }
    }
}
