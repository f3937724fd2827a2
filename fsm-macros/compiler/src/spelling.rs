//! Rules for names: what may be one, its snake case, and which known name a typo is closest to.

use proc_macro2::Ident;

use crate::lean::Lean;

/// An identifier's text without any `r#`.
pub fn text(ident: &Ident) -> String {
    let text = ident.to_string();
    text.strip_prefix("r#").map(str::to_owned).unwrap_or(text)
}

/// Whether a word is kept for keywords, and so cannot name a state, tag or event.
pub fn is_reserved(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_lowercase() || first == '_')
}

pub fn snake_case(name: &str) -> String {
    let letters: Vec<char> = name.chars().gather();
    let mut snake = String::new();
    for (index, &letter) in letters.iter().enumerate() {
        if letter.is_uppercase() && index > 0 && letters[index - 1] != '_' {
            let ends_acronym = letters.get(index + 1).is_some_and(|next| next.is_lowercase());
            if !letters[index - 1].is_uppercase() || ends_acronym {
                snake.push('_');
            }
        }
        snake.extend(letter.to_lowercase());
    }
    snake
}

pub fn camel_case(name: &str) -> String {
    let capitalised = name.split('_').concat_map(|word| {
        let mut letters = word.chars();
        letters.next().into_iter().concat_map(char::to_uppercase).chain(letters)
    });
    capitalised.collect()
}

/// Keywords of any edition, strict or reserved.
pub fn is_keyword(word: &str) -> bool {
    // Sorted. This is asked for most words of a table, in a build that is not optimised.
    const KEYWORDS: [&str; 52] = [
        "Self", "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "crate", "do",
        "dyn", "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let", "loop",
        "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref", "return", "self", "static", "struct",
        "super", "trait", "true", "try", "type", "typeof", "unsafe", "unsized", "use", "virtual", "where", "while",
        "yield",
    ];
    KEYWORDS.binary_search(&word).is_ok()
}

/// The candidate that `word` is most likely a misspelling of.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let folded = |word: &str| -> Vec<char> {
        word.chars().filter(|&c| c != '_').concat_map(char::to_lowercase).take(64).gather()
    };
    let word = folded(word);
    let scored = candidates.into_iter().filter_map(|candidate| {
        let other = folded(candidate);
        let (short, long) = if word.len() < other.len() { (&word, &other) } else { (&other, &word) };
        let allowed = if word.iter().all(char::is_ascii) { (long.len() + 1) / 3 } else { long.len() / 2 };
        let is_stem = short.len() >= 3 && long.starts_with(short);
        let distance = (is_stem || long.len() - short.len() <= allowed).then(|| edit_distance(short, long))?;
        (is_stem || distance <= allowed && distance < long.len()).then_some((distance, candidate))
    });
    scored.min_by_key(|&(distance, _)| distance).map(|(_, candidate)| candidate)
}

/// Insertions, deletions, replacements and swaps of neighbours.
fn edit_distance(a: &[char], b: &[char]) -> usize {
    let mut rows = vec![(0..=b.len()).gather::<Vec<_>>()];
    for i in 1..=a.len() {
        let mut row = vec![i];
        for j in 1..=b.len() {
            let replace = rows[i - 1][j - 1] + usize::from(a[i - 1] != b[j - 1]);
            let mut best = replace.min(rows[i - 1][j] + 1).min(row[j - 1] + 1);
            if i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1] {
                best = best.min(rows[i - 2][j - 2] + 1);
            }
            row.push(best);
        }
        rows.push(row);
    }
    rows[a.len()][b.len()]
}

/// `name`, with as many `_` after it as make it free.
pub fn with_underscores(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut name = name.to_owned();
    while is_taken(&name) {
        name.push('_');
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn snake_case_keeps_digits_and_acronyms_together() {
        let names = ["FinWait1", "RcvACK", "HTTPError", "Move", "Go_Left", "Level2Boss", "站立"];
        let snake = ["fin_wait1", "rcv_ack", "http_error", "move", "go_left", "level2_boss", "站立"];
        assert_eq!(names.map(snake_case), snake);
    }

    #[test]
    fn nearest_finds_typos_and_nothing_else() {
        let known = ["Idle", "Walking", "A", "站立"];
        assert_eq!(nearest("Idel", known), Some("Idle"));
        assert_eq!(nearest("IDLE", known), Some("Idle"));
        assert_eq!(nearest("Walk", known), Some("Walking"));
        assert_eq!(nearest("站起", known), Some("站立"));
        assert_eq!(nearest("Jump", known), None);
        assert_eq!(nearest("B", known), None);
    }
}
