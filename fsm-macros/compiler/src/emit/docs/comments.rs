//! A user's doc comment, copied onto another page.

use crate::lean::Lean;

/// How a link that starts with a path can begin.
const LINK_OPENINGS: [&str; 4] = ["[", "[`", "](", "]: "];

/// Its Markdown, ready to stand among other text. `owner` is the path that `Self` has in it, and `prefix` leads from
/// the new page's module to that of the table.
pub fn copied(comment: &str, owner: &str, prefix: &str) -> String {
    let (mut lines, mut fence): (Vec<String>, Option<&str>) = (Vec::new(), None);
    for line in unindented(comment) {
        let text = line.trim_start();
        let marks = &text[..text.len() - text.trim_start_matches(['`', '~']).len()];
        lines.push(match fence {
            Some(open) => {
                fence = fence.filter(|_| !(marks.starts_with(open) && marks == text.trim_end()));
                line.to_owned()
            }
            None if marks.len() >= 3 && !text[marks.len()..].contains('`') => {
                fence = Some(marks);
                line.to_owned()
            }
            // It must not seem to end the section that it stands in.
            None if line.starts_with('#') && line.trim_start_matches('#').starts_with(' ') => {
                format!("####{}", line.trim_start_matches('#'))
            }
            None => LINK_OPENINGS.iter().fold(line.to_owned(), |line, opening| {
                line.replace(&format!("{opening}super::"), &format!("{opening}{prefix}super::"))
                    .replace(&format!("{opening}Self::"), &format!("{opening}{prefix}{owner}::"))
            }),
        });
    }
    lines.extend(fence.map(str::to_owned));
    lines.join("\n").trim_matches('\n').to_owned()
}

/// As rustdoc reads it: without the stars down the side of a `/** */`, and without the indentation of all its lines.
fn unindented(comment: &str) -> Vec<&str> {
    let mut lines: Vec<&str> = comment.lines().gather();
    let is_starred =
        |line: &&str| line.trim().is_empty() || line.starts_with(' ') && line.trim_start().starts_with('*');
    if lines.iter().all(is_starred) {
        lines.iter_mut().for_each(|line| *line = line.trim_start().strip_prefix('*').unwrap_or(""));
    }
    let indentation = |line: &&str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let common = lines.iter().filter(|line| !line.trim().is_empty()).map(indentation).min().unwrap_or(0);
    lines.into_iter().map(|line| line.get(common..).unwrap_or("")).gather()
}

#[test]
fn a_copy_keeps_its_blocks_and_its_links() {
    for (comment, expected) in [
        ("One.\n\n- a\n  - b", "One.\n\n- a\n  - b"),
        ("* a\n* b", "* a\n* b"),
        ("\n     * One.\n     *\n     *     code\n     ", "One.\n\n    code"),
        (
            "# Why\n```\n# hidden [Self::A]\n```\n[`Self::A`]",
            "#### Why\n```\n# hidden [Self::A]\n```\n[`super::State::A`]",
        ),
        ("````text\n```", "````text\n```\n````"),
    ] {
        assert_eq!(copied(comment, "State", "super::"), expected);
    }
}
