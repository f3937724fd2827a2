//! The comments between tokens. A doc comment is a token.

use std::ops::Range;

use proc_macro2::{TokenStream, TokenTree};

/// Those in `gap`, which has no other tokens than `,` and `;`. `None` if it has.
pub fn in_gap(source: &str, gap: Range<usize>) -> Option<Vec<Range<usize>>> {
    let (mut found, mut at) = (Vec::new(), gap.start);
    loop {
        let is_blank = |it: char| it.is_whitespace() || [',', ';', '\u{200e}', '\u{200f}'].contains(&it);
        let rest = source.get(at..gap.end)?.trim_start_matches(is_blank);
        let length = match rest.as_bytes() {
            [] => return Some(found),
            [b'/', b'/', ..] => rest.find('\n').unwrap_or(rest.len()),
            [b'/', b'*', ..] => block_length(rest.as_bytes())?,
            _ => return None,
        };
        at = gap.end - rest.len() + length;
        found.push(at - length..at);
    }
}

/// They nest.
fn block_length(bytes: &[u8]) -> Option<usize> {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 {
        (depth, at) = match bytes.get(at..at + 2)? {
            b"/*" => (depth + 1, at + 2),
            b"*/" => (depth - 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    Some(at)
}

/// The range of each token and bracket, in order. A doc comment is one.
pub fn token_ranges(source: &str, tokens: TokenStream, ranges: &mut Vec<Range<usize>>) {
    for token in tokens {
        let range = token.span().byte_range();
        match token {
            _ if ranges.last().is_some_and(|last| range.start < last.end) => {}
            TokenTree::Group(group) if !source[range.start..].starts_with('/') => {
                ranges.push(range.start..range.start + 1);
                token_ranges(source, group.stream(), ranges);
                ranges.push(range.end - 1..range.end);
            }
            _ => ranges.push(range),
        }
    }
}

/// Each comment among `tokens`, without the white space around its lines. `outer` has a bracket at each end.
pub fn comments_in(source: &str, tokens: TokenStream, outer: Range<usize>) -> Vec<String> {
    let (open, close) = (outer.start..outer.start + 1, outer.end - 1..outer.end);
    let mut ranges = vec![open];
    token_ranges(source, tokens, &mut ranges);
    ranges.push(close);
    let comments = ranges.windows(2).filter_map(|pair| in_gap(source, pair[0].end..pair[1].start)).flatten();
    comments.map(|range| source[range].lines().map(str::trim).collect::<Vec<_>>().join("\n")).collect()
}
