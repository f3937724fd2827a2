//! A user's doc comment, copied onto another page.

use crate::lean::Lean;
use crate::syntax::Attributes;

/// How a link that starts with a path can begin.
const LINK_OPENINGS: [&str; 4] = ["[", "[`", "](", "]: "];

/// Its Markdown, ready to stand among other text. `owner` is the path that `Self` has in it, and `prefix` leads from
/// the new page's module to that of the table.
pub fn copied(attributes: &Attributes, owner: &str, prefix: &str) -> String {
    let lines = with_fences(&attributes.doc);
    let prose = lines.iter().filter(|(_, is_code)| !is_code);
    let labels: Vec<&str> = prose.filter_map(|(line, _)| Some(line.strip_prefix('[')?.split_once("]:")?.0)).gather();
    let lines = lines.iter().map(|&(line, is_code)| match line.trim_start_matches('#') {
        _ if is_code => line.to_owned(),
        // A heading must not seem to end the section that it stands in.
        title if line.starts_with('#') && title.starts_with(' ') => format!("####{title}"),
        _ => {
            let line = labels.iter().fold(line.to_owned(), |line, label| relabelled(&line, label, &attributes.doc));
            if attributes.is_from_part { unlinked(&line) } else { relinked(line, owner, prefix) }
        }
    });
    lines.gather::<Vec<_>>().join("\n").trim_matches('\n').to_owned()
}

/// Each line, and whether it belongs to a listing. One that is left open is closed.
fn with_fences(comment: &str) -> Vec<(&str, bool)> {
    let (mut lines, mut fence): (Vec<(&str, bool)>, Option<&str>) = (Vec::new(), None);
    for line in unindented(comment) {
        let (text, was_code) = (line.trim(), fence.is_some());
        let (marks, rest) = text.split_at(text.len() - text.trim_start_matches(['`', '~']).len());
        fence = match fence {
            Some(open) => fence.filter(|_| !(marks.starts_with(open) && rest.is_empty())),
            None => (marks.len() >= 3 && !rest.contains('`')).then_some(marks),
        };
        lines.push((line, was_code || fence.is_some()));
    }
    lines.extend(fence.map(|marks| (marks, true)));
    lines
}

/// As rustdoc reads it: without the stars down the side of a `/** */`, and without the indentation of all its lines.
fn unindented(comment: &str) -> Vec<&str> {
    let mut lines: Vec<&str> = comment.lines().gather();
    let is_starred = |line: &&str| line.trim().is_empty() || line.trim_start().starts_with('*');
    if comment.ends_with([' ', '\t']) && lines.iter().skip(1).all(is_starred) {
        for line in lines.iter_mut().skip(1) {
            let text = line.trim_start().strip_prefix('*').unwrap_or("");
            *line = text.strip_prefix(' ').unwrap_or(text);
        }
    }
    let indentation = |line: &&str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let common = lines.iter().filter(|line| !line.trim().is_empty()).map(indentation).min().unwrap_or(0);
    lines.into_iter().map(|line| line.get(common..).unwrap_or("")).gather()
}

/// A page has one set of labels for links and footnotes, so each comment's get a suffix of their own.
fn relabelled(line: &str, label: &str, comment: &str) -> String {
    let suffix = comment.bytes().fold(0_u32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
    let (old, new) = (format!("[{label}]"), format!("[{label}-{suffix}]"));
    let mut pieces = line.split(&old);
    let mut line = pieces.next().unwrap_or_default().to_owned();
    for after in pieces {
        let is_only_a_label =
            line.ends_with(']') || label.starts_with('^') || line.is_empty() && after.starts_with(':');
        line += &match after.strip_prefix("[]") {
            _ if is_only_a_label => format!("{new}{after}"),
            None if after.starts_with(['(', '[']) => format!("{old}{after}"),
            rest => format!("{old}{new}{}", rest.unwrap_or(after)),
        };
    }
    line
}

fn relinked(line: String, owner: &str, prefix: &str) -> String {
    LINK_OPENINGS.iter().fold(line, |line, opening| {
        line.replace(&format!("{opening}super::"), &format!("{opening}{prefix}super::"))
            .replace(&format!("{opening}Self::"), &format!("{opening}{prefix}{owner}::"))
    })
}

/// The paths in a part's comment mean something only where the part is written, so a host keeps just their text.
fn unlinked(mut line: &str) -> String {
    let mut plain = String::new();
    while let Some((before, (text, after))) = line.split_once('[').and_then(|(a, b)| Some((a, b.split_once(']')?))) {
        plain += before;
        let is_in_code = plain.matches('`').count() % 2 == 1;
        let (target, rest) = after.strip_prefix('(').and_then(|rest| rest.split_once(')')).unwrap_or(("", after));
        let is_path = match target {
            "" => text.starts_with('`') && !after.starts_with(['[', ':']) && !plain.ends_with(']'),
            _ => !target.contains(['/', '.', '#']),
        };
        if is_path && !is_in_code {
            (plain, line) = (plain + text, rest);
        } else {
            (plain, line) = (format!("{plain}[{text}]"), after);
        }
    }
    plain + line
}

#[cfg(test)]
mod tests {
    use crate::syntax::Attributes;

    fn copied(comment: &str, is_from_part: bool) -> String {
        let mut attributes = Attributes::default();
        (attributes.doc, attributes.is_from_part) = (comment.to_owned(), is_from_part);
        super::copied(&attributes, "State", "super::")
    }

    #[test]
    fn a_copy_keeps_its_blocks() {
        for (comment, expected) in [
            ("One.\n\n- a\n  - b", "One.\n\n- a\n  - b"),
            ("One:\n * a\n * b", "One:\n * a\n * b"),
            ("\n     * One.\n     *\n     *     code\n     ", "One.\n\n    code"),
            ("One.\n *\n * Two.\n ", "One.\n\nTwo."),
            ("# Why\n```\n# hidden [Self::A]\n```", "#### Why\n```\n# hidden [Self::A]\n```"),
            ("````text\n```", "````text\n```\n````"),
        ] {
            assert_eq!(copied(comment, false), expected);
        }
    }

    #[test]
    fn a_path_leads_where_it_did_or_from_a_part_nowhere() {
        let comment = "[`Self::A`], [b](super::B), [c](https://c.example), `d[`0`]`";
        assert!(copied(comment, false).starts_with("[`super::State::A`], [b](super::super::B), [c]("));
        assert_eq!(copied(comment, true), "`Self::A`, b, [c](https://c.example), `d[`0`]`");
    }

    #[test]
    fn two_comments_share_no_label() {
        let [a, b] = ["a", "b"].map(|it| copied(&format!("[t][x] [x] [x](y) n[^1]\n\n[x]: {it}\n[^1]: z"), false));
        let suffix = &a["[t][x".len()..a.find("] ").unwrap()];
        assert_eq!(a.replace(suffix, "-N"), "[t][x-N] [x][x-N] [x](y) n[^1-N]\n\n[x-N]: a\n[^1-N]: z");
        assert!(!b.contains(suffix), "{b}");
    }
}
